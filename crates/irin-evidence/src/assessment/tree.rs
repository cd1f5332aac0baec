//! The shape of the criteria.

use std::collections::HashMap;

use super::{Criterion, Error, Fault, Place, Result, limits};

/// Nodes are the criteria by position, and then the root.
#[derive(Debug, Clone)]
pub(super) struct Tree {
    pub children: Vec<Vec<usize>>,
    pub parents: Vec<usize>,
    /// Each criterion and its depth from 1, with every group just before its members.
    pub outline: Vec<(usize, usize)>,
    /// The root, and then the groups, each before those within it.
    pub groups: Vec<usize>,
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
        Ok(Self { children, parents, outline, groups })
    }

    pub fn root(&self) -> usize {
        self.parents.len()
    }

    pub fn is_leaf(&self, node: usize) -> bool {
        self.children[node].is_empty()
    }

    pub fn leaves(&self) -> impl Iterator<Item = usize> {
        self.outline.iter().map(|&(node, _)| node).filter(|&node| self.is_leaf(node))
    }
}
