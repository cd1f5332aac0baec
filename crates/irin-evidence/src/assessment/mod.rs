//! Assessments: alternatives judged on a tree of criteria.
//!
//! A [`Definition`] is plain data. [`Assessment::new`] checks one, and a [`Document`] reads one from TOML and
//! edits it with its comments kept. Results are plain values that serialise.
//!
//! ```
//! use irin_evidence::assessment::Document;
//!
//! let document = Document::parse(
//!     r#"
//!     format = 1
//!     grades = ["Poor", "Good"]
//!
//!     [criteria]
//!     price = { weight = 2 }
//!     service = {}
//!
//!     [alternatives.Acme]
//!     price = "Good"
//!     service = { Poor = 0.2, Good = 0.3 }
//!     "#,
//! )?;
//! let outcome = document.assessment().evaluate();
//! assert_eq!(outcome.alternatives[0].sources[0].criterion, "service");
//! # Ok::<(), irin_evidence::assessment::Error>(())
//! ```

mod analysis;
mod check;
mod conflict;
mod decision;
mod definition;
mod document;
mod error;
mod evaluate;
mod intervals;
mod judgement;
pub mod limits;
mod outcome;
mod pass;
mod plan;
mod questions;
mod range;
mod read;
mod scale;
mod sensitivity;
mod simulation;
mod sweep;
mod tree;
mod unknown;
mod witness;
mod write;

pub use self::analysis::Analysis;
pub use self::conflict::{Conflict, Side, WithoutExpert};
pub use self::decision::{Challenger, Decision, Draws, Finding, Prospect, Question, Topic};
pub use self::definition::{Alternative, Criterion, Definition, Expert, Grade};
pub use self::document::{Document, Edit};
pub use self::error::{Error, Fault, Place, Result};
pub use self::judgement::{Judgement, Opinion};
pub use self::outcome::{
    AlternativeOutcome, CriterionOutcome, OpinionOutcome, Outcome, Overlap, Source, Utility,
};
pub use self::plan::{Goal, Investigation, Step};
pub use self::sensitivity::{Sensitivity, Switch, WeightRange};
pub use self::sweep::{Axis, Surface, Sweep};

use self::pass::Pass;
use self::scale::Scale;
use self::tree::Tree;

/// The format of the assessment files that this version reads and writes.
pub const FORMAT: i64 = 1;

/// A checked [`Definition`], in which every alternative has a result.
#[derive(Debug, Clone)]
pub struct Assessment {
    definition: Definition,
    tree: Tree,
    scale: Scale,
    /// Each alternative's beliefs at every criterion.
    passes: Vec<Pass>,
}

impl Assessment {
    /// Checks a definition, and combines its evidence.
    ///
    /// # Errors
    /// Whatever is wrong with the definition, total conflict included. The error names the part at fault.
    pub fn new(definition: Definition) -> Result<Self> {
        check::before_tree(&definition)?;
        let mut tree = Tree::new(&definition.criteria)?;
        check::with_tree(&definition, &tree)?;
        tree.add_opinions(&definition)?;
        let combine = |alternative| {
            let mut pass = Pass::new(&definition, &tree, alternative);
            pass.combine(&tree).map_err(|failure| failure.explain(&definition, &tree, alternative))?;
            Ok(pass)
        };
        let passes = (0..definition.alternatives.len()).map(combine).collect::<Result<_>>()?;
        let assessment = Self { scale: Scale::new(definition.utilities()), definition, tree, passes };
        assessment.check_saved_sweeps()?;
        Ok(assessment)
    }

    /// What was checked.
    pub fn definition(&self) -> &Definition {
        &self.definition
    }

    /// The assessment of one alternative alone. Saved sweeps are left behind.
    ///
    /// # Errors
    /// There is no alternative of that name.
    pub fn only(&self, alternative: &str) -> Result<Self> {
        let index = self.definition.alternative(alternative)?;
        let alternatives = vec![self.definition.alternatives[index].clone()];
        Self::new(Definition { alternatives, sweeps: Vec::new(), ..self.definition.clone() })
    }

    /// Ranks the alternatives, and says whether the winner could change and what to investigate.
    pub fn evaluate(&self) -> Outcome {
        self.analyse(0).outcome()
    }

    /// Chooses what to investigate at a total cost within `budget`, for the [default goal](Analysis::plan).
    ///
    /// # Errors
    /// A budget that is negative or not a number.
    pub fn plan(&self, budget: f64) -> Result<Investigation> {
        self.analyse(0).plan(budget, None)
    }

    /// The leaves on which an alternative is judged, with what is known on each.
    fn leaves(&self, alternative: usize) -> impl Iterator<Item = (usize, &Judgement)> {
        let judged = move |leaf| Some((leaf, self.tree.judgement(&self.definition, alternative, leaf)?));
        self.tree.leaves().filter_map(judged)
    }

    fn criterion_of(&self, node: usize) -> &Criterion {
        &self.definition.criteria[self.tree.criterion(node)]
    }

    fn expert_of(&self, node: usize) -> Option<String> {
        self.tree.expert(node).map(|expert| self.definition.experts[expert].name.clone())
    }

    fn name_of(&self, alternative: usize) -> String {
        self.definition.alternatives[alternative].name.clone()
    }

    fn cost_of(&self, leaf: usize) -> f64 {
        self.criterion_of(leaf).cost.unwrap_or(1.0)
    }

    fn topic(&self, alternative: usize, leaf: usize) -> Topic {
        let criterion = self.criterion_of(leaf).name.clone();
        Topic { alternative: self.name_of(alternative), criterion, expert: self.expert_of(leaf) }
    }

    fn mean_utility(&self, pass: &Pass) -> f64 {
        self.scale.mean(pass.shares(self.tree.root()))
    }
}
