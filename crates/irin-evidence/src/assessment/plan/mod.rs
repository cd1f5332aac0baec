//! What to investigate within a budget.

mod decision;

use serde::{Deserialize, Serialize};

use super::{Analysis, Draws, Error, Fault, Result, Topic};
use crate::budget;
use crate::network::Network;

/// What a plan is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// The least expected loss from choosing wrongly, when the findings are entered and the alternative that
    /// then ranks first is chosen. Gaps and intervals both count as things to investigate.
    Decision,
    /// The least overall ignorance, averaged over the alternatives, when each chosen leaf is completed in
    /// proportion to its beliefs. This is the incompleteness paper's aim.
    Ignorance,
}

/// What to investigate within a budget that all the alternatives share.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Investigation {
    /// What the plan is for.
    pub goal: Goal,
    /// The budget.
    pub budget: f64,
    /// The leaves to investigate.
    pub steps: Vec<Step>,
    /// Their total cost.
    pub cost: f64,
    /// The goal's measure now: the expected loss, or the mean ignorance.
    pub before: f64,
    /// The same once those leaves are investigated.
    pub after: f64,
    /// For the decision, the chance of choosing the best alternative, before and after.
    pub chance_right: Option<[f64; 2]>,
    /// The draws on which plans were compared, if any were needed.
    pub draws: Option<Draws>,
    /// Whether every affordable plan was tried, so that none is better by this measure.
    pub exact: bool,
}

/// One leaf of one alternative to investigate.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Step {
    /// The leaf.
    #[serde(flatten)]
    pub topic: Topic,
    /// What it costs.
    pub cost: f64,
}

impl Analysis<'_> {
    /// Chooses what to investigate at a total cost within `budget`. The default goal is the decision if there
    /// are several alternatives, and otherwise the ignorance.
    ///
    /// # Errors
    /// A budget that is negative or not a number, and the goal of a decision with only one alternative.
    pub fn plan(&self, budget: f64, goal: Option<Goal>) -> Result<Investigation> {
        let plan = match (goal, self.profiles.len()) {
            (Some(Goal::Decision), 1) => {
                let problem = "one alternative leaves nothing to decide; its plan's goal is ignorance";
                return Err(Error::new(Fault::Value, problem));
            }
            (Some(Goal::Ignorance), _) | (None, 1) => self.plan_for_ignorance(budget),
            _ => self.plan_for_decision(budget),
        };
        plan.map_err(|error| Error::new(Fault::Value, error.to_string()))
    }

    fn plan_for_ignorance(&self, budget: f64) -> crate::Result<Investigation> {
        let assessment = self.assessment;
        let (mut network, mut items) = (Network::new(assessment.scale.grades()), Vec::new());
        for alternative in 0..self.profiles.len() {
            items.extend(
                assessment.add_to(&mut network, alternative).into_iter().map(|leaf| (alternative, leaf)),
            );
        }
        let costs: Vec<f64> = items.iter().map(|&(_, leaf)| assessment.cost_of(leaf)).collect();
        let plan = budget::plan(&mut network, &costs, budget)?;
        let count = self.profiles.len() as f64;
        Ok(Investigation {
            goal: Goal::Ignorance,
            budget,
            steps: plan.chosen.iter().map(|&item| self.step(items[item].0, items[item].1)).collect(),
            cost: plan.cost,
            before: plan.before / count,
            after: plan.after / count,
            chance_right: None,
            draws: None,
            exact: plan.exact,
        })
    }

    fn step(&self, alternative: usize, leaf: usize) -> Step {
        Step { topic: self.assessment.topic(alternative, leaf), cost: self.assessment.cost_of(leaf) }
    }
}
