//! A table on its way to being learned from: what the user has said of it, and what is then understood.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use irin::{Column, Definition, Target};
use irin_formats::cell::Decimal;
use irin_formats::{Preview, ReadOptions, Training};

use super::about_table;
use super::choices::Choices;
use crate::workbench::TableFile;
use crate::workbench::exchange::{Outcome, Request};
use crate::workbench::text::key;

/// How many of a column's first cells are shown.
const SHOWN_CELLS: usize = 4;

pub(super) struct Setup {
    /// Tells it from any other of this run.
    pub id: String,
    file: TableFile,
    pub choices: Choices,
    /// Read when it is first wanted, so that starting with a model does not wait for it.
    read: OnceCell<Read>,
}

pub(super) struct Read {
    pub columns: Vec<(String, Vec<String>)>,
    pub training: Outcome<Arc<Training>>,
}

impl Read {
    fn new(file: &TableFile, reading: &ReadOptions) -> Self {
        let columns =
            Preview::read(&file.path, reading, SHOWN_CELLS).map(|it| it.columns).unwrap_or_default();
        let training = irin_formats::read_training(&file.path, reading).map_err(about_table);
        Self { columns, training: training.map(Arc::new) }
    }

    /// The classes that a trend can speak of. `None` stands for an outcome that is itself higher or lower.
    pub fn classes(&self) -> Vec<Option<&str>> {
        match self.training.as_ref().map(|read| (read.data.target(), read.data.is_ordered())) {
            Ok((Target::Classes(labels), false)) => {
                labels.names.iter().map(|name| Some(name.as_str())).collect()
            }
            Ok(_) => vec![None],
            Err(_) => Vec::new(),
        }
    }

    /// The name of the attribute that is read from a column, if its values have an order.
    pub fn with_order(&self, column: &str, choices: &Choices) -> Option<String> {
        let (name, cells) = self.attribute(column, &choices.reading)?;
        let is_numeric = matches!(cells, Column::Numbers(_) | Column::Intervals { .. });
        (is_numeric || choices.order(column).is_some()).then(|| name.into())
    }

    /// The name of the attribute that is read from a column, with its cells.
    pub fn attribute<'r>(
        &'r self,
        column: &'r str,
        reading: &'r ReadOptions,
    ) -> Option<(&'r str, &'r Column<'static>)> {
        let name =
            reading.intervals.iter().find(|pair| pair.lower == column).map_or(column, |pair| &pair.name);
        Some((name, self.training.as_ref().ok()?.data.table().column(name).ok()?))
    }
}

impl Setup {
    pub fn new(file: TableFile) -> Self {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let choices = Choices { reading: file.options.clone(), ..Choices::default() };
        Self { id: MADE.fetch_add(1, Ordering::Relaxed).to_string(), file, choices, read: OnceCell::new() }
    }

    /// Starts from the model's own outcome, if the table has it, and from its way of reading numbers.
    pub fn for_model(file: TableFile, base: &Definition) -> Self {
        let has_target = |it: Preview| it.columns.iter().any(|(name, _)| *name == base.target);
        let has_target = Preview::read(&file.path, &file.options, 0).is_ok_and(has_target);
        let mut setup = Self::new(file);
        let reading = &mut setup.choices.reading;
        reading.target = reading.target.take().or(has_target.then(|| base.target.clone()));
        for (option, values) in base.reading.iter().filter(|_| has_target) {
            match option.as_str() {
                "missing" => reading.missing.extend(values.iter().cloned()),
                "decimal" if values == &["comma"] => {
                    reading.decimal = reading.decimal.or(Some(Decimal::Comma))
                }
                _ => {}
            }
        }
        setup
    }

    pub fn table(&self) -> TableFile {
        TableFile { path: self.file.path.clone(), options: self.choices.reading.clone() }
    }

    /// The table for a model that may have another outcome than the one chosen here.
    pub fn table_for(&self, base: &Definition) -> TableFile {
        let mut table = self.table();
        if self.read().columns.iter().any(|(name, _)| *name == base.target) {
            table.options.target = None;
        }
        table
    }

    pub fn is_of(&self, file: &TableFile) -> bool {
        (&self.file.path, &self.file.options.layout.contents) == (&file.path, &file.options.layout.contents)
    }

    pub fn read(&self) -> &Read {
        self.read.get_or_init(|| Read::new(&self.file, &self.choices.reading))
    }

    pub fn training(&self) -> Outcome<Arc<Training>> {
        self.read().training.clone()
    }

    /// Takes the form's choices.
    pub fn change(&mut self, request: &Request) -> Outcome<()> {
        let mut choices = self.choices.of_file(request)?;
        let preview =
            Preview::read(&self.file.path, &choices.reading, 0).map(|it| it.columns).unwrap_or_default();
        let columns: Vec<&str> = preview.iter().map(|(name, _)| name.as_str()).collect();
        choices.add_columns(&columns, &self.choices, request);
        self.suggest_orders(&mut choices.reading);
        let kept = self.read.take().filter(|_| choices.reading == self.choices.reading);
        let read = kept.unwrap_or_else(|| Read::new(&self.file, &choices.reading));

        let classes = read.classes();
        if read.training.is_err() {
            (choices.trends, choices.possible) = (self.choices.trends.clone(), self.choices.possible.clone());
        }
        for attribute in
            columns.iter().filter_map(|column| read.with_order(column, &choices)).collect::<Vec<_>>()
        {
            choices.add_facts(&attribute, &classes, &self.choices, request);
        }
        let positive = classes.iter().flatten().find(|class| key(class) == request.text("positive"));
        choices.positive = positive.filter(|_| classes.len() == 2).map(|&class| class.into());
        (self.choices, self.read) = (choices, read.into());
        Ok(())
    }

    /// Fills each empty order with its column's categories, by number or else by letter, for the user to correct.
    fn suggest_orders(&self, reading: &mut ReadOptions) {
        if reading.ordered.iter().all(|(_, order)| !order.is_empty()) {
            return;
        }
        let read = Read::new(&self.file, &ReadOptions { ordered: Vec::new(), ..reading.clone() });
        let Ok(data) = read.training.as_ref().map(|training| &training.data) else { return };
        for (column, order) in reading.ordered.iter_mut().filter(|it| it.1.is_empty()) {
            if let (Ok(Column::Categories(words)), _) | (Err(_), Target::Classes(words)) =
                (data.table().column(column), data.target())
            {
                let number = |name: &String| name.parse().unwrap_or(f64::MAX);
                order.clone_from(&words.names);
                order.sort_by(|a, b| number(a).total_cmp(&number(b)).then(a.cmp(b)));
            }
        }
    }
}
