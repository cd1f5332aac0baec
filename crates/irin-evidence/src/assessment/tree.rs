//! The shape of the criteria.

use std::collections::{BTreeSet, HashMap};

use super::{Criterion, Definition, Error, Fault, Judgement, Place, Result, limits};

/// Nodes are the criteria by position, then the root, and then the opinions.
///
/// A criterion that experts judge becomes a group, with a leaf for each of them. One more leaf holds the
/// judgement of any alternative that no expert judged there.
#[derive(Debug, Clone)]
pub(super) struct Tree {
    pub children: Vec<Vec<usize>>,
    pub parents: Vec<usize>,
    /// Each criterion and its depth from 1, with every group just before its members.
    pub outline: Vec<(usize, usize)>,
    /// The root, and then the groups, each before those within it.
    pub groups: Vec<usize>,
    root: usize,
    /// The expert of each node after the root.
    experts: Vec<Option<usize>>,
}

impl Tree {
    pub fn new(criteria: &[Criterion]) -> Result<Self> {
        let root = criteria.len();
        let names = || criteria.iter().map(|criterion| criterion.name.as_str());
        let positions: HashMap<&str, usize> = names().zip(0..).collect();
        let at_parent = |error: Error, index: usize| {
            error
                .of(format_args!("the parent of {:?}", criteria[index].name))
                .at(Place::Criterion(index, "parent"))
        };

        let (mut children, mut parents) = (vec![Vec::new(); root + 1], Vec::with_capacity(root));
        for (index, criterion) in criteria.iter().enumerate() {
            let parent = match criterion.parent.as_deref() {
                None => root,
                Some(name) => *positions
                    .get(name)
                    .ok_or_else(|| at_parent(Error::unknown("criterion", name, names()), index))?,
            };
            children[parent].push(index);
            parents.push(parent);
        }

        let (mut outline, mut groups) = (Vec::with_capacity(root), Vec::new());
        let (mut pending, mut reached) = (vec![(root, 0)], vec![false; root + 1]);
        while let Some((node, depth)) = pending.pop() {
            limits::check("levels of criteria", depth, limits::DEPTH)
                .map_err(|error| error.at(Place::Criterion(node, "parent")))?;
            reached[node] = true;
            outline.extend((node != root).then_some((node, depth)));
            groups.extend((!children[node].is_empty()).then_some(node));
            pending.extend(children[node].iter().rev().map(|&child| (child, depth + 1)));
        }
        if let Some(stray) = reached.iter().position(|reached| !reached) {
            // Enough steps up from a criterion that never reaches the root end inside the loop itself.
            let looped = (0..root).fold(stray, |node, _| parents[node]);
            return Err(at_parent(
                Error::new(Fault::Tree, "following the parents leads back to this criterion"),
                looped,
            ));
        }
        parents.push(root);
        Ok(Self { children, parents, outline, groups, root, experts: Vec::new() })
    }

    /// Adds the leaves for experts' opinions, once the judgements have been checked.
    pub fn add_opinions(&mut self, definition: &Definition) -> Result<()> {
        let Definition { alternatives, experts, grades, .. } = definition;
        let positions: HashMap<&str, usize> = experts.iter().map(|it| it.name.as_str()).zip(0..).collect();
        for criterion in 0..self.root {
            let opinions = alternatives.iter().flat_map(|it| it.judgements[criterion].opinions());
            let judges: BTreeSet<usize> = opinions.map(|it| positions[it.expert.as_str()]).collect();
            if judges.is_empty() {
                continue;
            }
            self.groups.push(criterion);
            for expert in judges.into_iter().map(Some).chain([None]) {
                self.children[criterion].push(self.parents.len());
                self.children.push(Vec::new());
                self.parents.push(criterion);
                self.experts.push(expert);
            }
            limits::check_beliefs(alternatives.len(), self.nodes() - 1, grades.len())?;
        }
        Ok(())
    }

    pub fn nodes(&self) -> usize {
        self.parents.len()
    }

    /// The criterion that a node is, or is an opinion on.
    pub fn criterion(&self, node: usize) -> usize {
        if node > self.root { self.parents[node] } else { node }
    }

    /// The expert whose opinion a node is.
    pub fn expert(&self, node: usize) -> Option<usize> {
        self.experts[node.checked_sub(self.root + 1)?]
    }

    /// Whether a node's members are opinions.
    pub fn has_opinions(&self, node: usize) -> bool {
        self.children[node].first().is_some_and(|&member| member > self.root)
    }

    /// What is known of an alternative on a leaf. There is nothing where the leaf's expert gave no opinion.
    pub fn judgement<'d>(
        &self,
        definition: &'d Definition,
        alternative: usize,
        leaf: usize,
    ) -> Option<&'d Judgement> {
        let judgement = &definition.alternatives[alternative].judgements[self.criterion(leaf)];
        match self.expert(leaf) {
            Some(expert) => judgement.opinion_of(&definition.experts[expert].name),
            None => judgement.opinions().is_empty().then_some(judgement),
        }
    }

    /// The groups above a node, from its parent to the root.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| (node != self.root).then(|| self.parents[node])).skip(1)
    }

    pub fn root(&self) -> usize {
        self.root
    }

    pub fn is_leaf(&self, node: usize) -> bool {
        self.children[node].is_empty()
    }

    /// The criteria that have no others under them, in the order of the outline.
    pub fn judged(&self) -> impl Iterator<Item = usize> {
        let criteria = self.outline.iter().map(|&(node, _)| node);
        criteria.filter(|&node| self.is_leaf(node) || self.has_opinions(node))
    }

    /// Those criteria, with any that experts judge replaced by its opinions.
    pub fn leaves(&self) -> impl Iterator<Item = usize> {
        self.judged().flat_map(|node| {
            self.is_leaf(node).then_some(node).into_iter().chain(self.children[node].iter().copied())
        })
    }
}
