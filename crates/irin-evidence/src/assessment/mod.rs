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

mod check;
mod definition;
mod document;
mod error;
mod evaluate;
mod intervals;
mod judgement;
pub mod limits;
mod outcome;
mod pass;
mod read;
mod sweep;
mod tree;
mod write;

pub use self::definition::{Alternative, Criterion, Definition, Grade};
pub use self::document::{Document, Edit};
pub use self::error::{Error, Fault, Place, Result};
pub use self::judgement::Judgement;
pub use self::outcome::{
    AlternativeOutcome, CriterionOutcome, Investigation, Outcome, Overlap, Source, Step, Utility,
};
pub use self::sweep::{Axis, Surface, Sweep};

use self::pass::Pass;
use self::tree::Tree;

/// The format of the assessment files that this version reads and writes.
pub const FORMAT: i64 = 1;

/// A checked [`Definition`], in which every alternative has a result.
#[derive(Debug, Clone)]
pub struct Assessment {
    definition: Definition,
    tree: Tree,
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
        let tree = Tree::new(&definition.criteria)?;
        check::with_tree(&definition, &tree)?;
        let combine = |alternative| {
            let mut pass = Pass::new(&definition, alternative);
            pass.combine(&tree).map_err(|failure| failure.explain(&definition, &tree, alternative))?;
            Ok(pass)
        };
        let passes = (0..definition.alternatives.len()).map(combine).collect::<Result<_>>()?;
        let assessment = Self { definition, tree, passes };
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
        let definition = Definition { alternatives, sweeps: Vec::new(), ..self.definition.clone() };
        Ok(Self { definition, tree: self.tree.clone(), passes: vec![self.passes[index].clone()] })
    }
}
