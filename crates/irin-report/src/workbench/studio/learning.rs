//! Training, growing and retraining, and the list in which models are compared.

use std::sync::Arc;

use askama::Template;
use irin::evaluate::fit_validated;
use irin::learn::{Detail, Options};
use irin::wording::count;
use irin::{Monitor, RuleBase};

use super::{Studio, about_table};
use crate::html::Html;
use crate::words::capitalised;
use crate::workbench::SourceFile;
use crate::workbench::exchange::{Outcome, Refusal, Reply, Request};
use crate::workbench::job::Job;
use crate::workbench::model::{Model, Rows};

/// Each size, with roughly its share of the time that training takes.
const SIZES: [(Detail, f64); 3] = [(Detail::Short, 1.0), (Detail::Standard, 1.0), (Detail::Full, 2.0)];

const ALREADY_SEEN: &str = " The model had already learned from these rows. They flatter the verdicts on the \
    rules that it learned, and give no score on unseen rows.";

/// The result of long work.
pub(super) enum Learned {
    /// New models, each with its table.
    Models(Vec<(Detail, RuleBase, Rows)>),
    /// The open model's next version, and what was done.
    Version(Box<RuleBase>, String),
}

#[derive(Template)]
#[template(path = "workbench/models.html")]
struct Comparison<'s> {
    lines: Vec<Line<'s>>,
}

struct Line<'s> {
    number: usize,
    label: &'s str,
    is_open: bool,
    is_edited: bool,
    size: String,
    score: Html,
}

/// The start is not counted.
fn rule_count(base: &RuleBase) -> usize {
    base.rules.iter().filter(|rule| !rule.conditions.is_empty()).count()
}

impl Studio {
    fn start(
        &mut self,
        title: &'static str,
        work: impl FnOnce(&dyn Monitor) -> Outcome<Learned> + Send + 'static,
    ) -> Outcome {
        (self.job, self.ending) = (Some(Job::start(title, work)?), None);
        Ok(Reply::default().with("job", self.job.as_ref().map(Job::dialog)))
    }

    pub(super) fn train(&mut self, request: &Request) -> Outcome {
        let setup = self.setup(request)?;
        setup.change(request)?;
        let (read, table) = (setup.training()?, setup.table());
        let (knowledge, positive) =
            (read.of_attributes(&setup.choices.knowledge()?), setup.choices.positive.clone());
        let options = Options { knowledge, positive, ..Options::default() };
        if let Ok([only]) = read.data.labels().map(|labels| &labels.names[..]) {
            return Err(Refusal::of(
                "target",
                format!("every row is {only:?}, so there is nothing to learn"),
            ));
        }
        let sizes: Vec<_> = SIZES.into_iter().filter(|(detail, _)| request.has(detail.name())).collect();
        if sizes.is_empty() {
            return Err(Refusal::new("tick at least one of short, standard and full"));
        }
        self.start("Training", move |monitor| {
            let (all, mut done, mut models) = (sizes.iter().map(|it| it.1).sum::<f64>(), 0.0, Vec::new());
            for (detail, share) in sizes {
                let options = Options { detail: Some(detail), ..options.clone() };
                let report = move |fraction: f64| monitor.progress((done + share * fraction) / all);
                let fitted = fit_validated(&*options.learner(None)?, None, &read.data, options.seed, &report);
                let base =
                    read.remember_in(fitted.map_err(|error| about_table(read.origin.locate(error)))?)?;
                let rows = Rows::read(table.clone(), &base).map_err(about_table)?;
                models.push((detail, base, rows));
                done += share;
            }
            Ok(Learned::Models(models))
        })
    }

    /// Fits the open model to its table again and, with `grow`, lets it gain rules from every column.
    pub(super) fn refit(&mut self, grow: bool) -> Outcome {
        let session = &self.entry()?.session;
        let no_table = || Refusal::new("this needs a table with outcomes; add one on the page for data");
        let rows = session.bench.rows.as_ref().ok_or_else(no_table)?;
        if grow && !rows.file.options.can_read_again(&rows.file.path) {
            return Err(no_table());
        }
        let (sample, mut table) = (Arc::clone(&rows.sample), rows.file.clone());
        table.options.drop_unlabelled = true;
        let start = session.history.current().base.clone();
        let learner = Options { grow, ..Options::default() }.learner(Some(&start))?;
        self.start(if grow { "Growing" } else { "Retraining" }, move |monitor| {
            let has_seen = sample.trained(&start);
            let fit = |data| fit_validated(&*learner, Some(&start), data, 0, monitor);
            if !grow {
                let data = sample.data().ok_or_else(no_table)?;
                let (fitted, mut said) = (fit(data)?, format!("Retrained on {}.", count(data.rows(), "row")));
                said.extend(
                    irin::diff::overruled(&start, &fitted).iter().map(|it| format!(" {}.", capitalised(it))),
                );
                return Ok(Learned::Version(fitted.into(), said));
            }
            let read =
                irin_formats::read_for_growing(&table.path, &table.options, &start).map_err(about_table)?;
            let grown = read.remember_in(fit(&read.data)?)?;
            let (rows, gained) = (read.data.rows(), rule_count(&grown).saturating_sub(rule_count(&start)));
            let mut said = format!("Grown on {}, which added {}.", count(rows, "row"), count(gained, "rule"));
            said.extend(has_seen.then_some(ALREADY_SEEN));
            Ok(Learned::Version(grown.into(), said))
        })
    }

    /// Keeps what was learned, and says what that was.
    pub(super) fn take_in(&mut self, learned: Learned) -> Outcome<String> {
        match learned {
            Learned::Version(base, said) => {
                let session = &mut self.entry()?.session;
                if *base == session.history.current().base {
                    return Ok(said + " Nothing changed.");
                }
                let base = session.bench.with_free_ids(&session.history.current().base, *base)?;
                session.push(session.history.current().with(base));
                Ok(said)
            }
            Learned::Models(models) => {
                // Only a model that could be trained again in the same way makes room.
                let open = self.open;
                self.models.retain(|it| {
                    it.number == open || !it.session.file.is_new() || it.session.history.can_undo()
                });
                let said =
                    format!("Trained {}. Open one to try it and to edit it.", count(models.len(), "model"));
                for (detail, base, rows) in models {
                    let mut label = format!("{}, for {}", capitalised(detail.name()), base.target);
                    let earlier = self.models.iter().filter(|it| it.label.starts_with(&label)).count();
                    label.extend((earlier > 0).then(|| format!(" ({})", earlier + 1)));
                    let file = SourceFile::new(format!("{}-{}.toml", rows.file.stem(), detail.name()));
                    self.add(label, Model { base, origin: None }, file, Some(rows));
                }
                Ok(said)
            }
        }
    }

    pub(super) fn comparison(&self) -> Option<Html> {
        let lines = self.models.iter().map(|entry| {
            let base = &entry.session.history.current().base;

            Line {
                number: entry.number,
                label: &entry.label,
                is_open: entry.number == self.open,
                is_edited: entry.session.is_edited(),
                size: format!(
                    "{} on {}",
                    count(rule_count(base), "rule"),
                    count(base.mentioned().count(), "attribute")
                ),
                score: crate::workbench::model::score(base),
            }
        });
        (!self.models.is_empty()).then(|| Html::of(&Comparison { lines: lines.collect() }))
    }
}
