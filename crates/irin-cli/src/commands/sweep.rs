//! `irin sweep`.

use std::path::{Path, PathBuf};

use irin::wording::{count, number};
use irin_evidence::assessment::{self, Assessment, Sensitivity, Surface, Switch};
use irin_formats::write::csv_text;
use irin_report::{Figure, assessment_wording};

use super::assess::listing_text;
use crate::assessment_file::AssessmentFile;
use crate::failure::{Failure, Result};
use crate::output::{Format, Output, note, protect_inputs_and_models};

/// Draw an assessment's result over one or two parameters, or how far each weight can move
///
/// A PARAMETER is weight:NAME, reliability:NAME or ignorance:NAME, where NAME is a criterion; w1, r1 and d1
/// are short for those of the first criterion, and so on. Without --x or --weights, the sweeps saved in the file
/// are drawn together.
#[derive(Debug, clap::Args)]
pub(crate) struct Sweep {
    /// The parameter along the horizontal axis
    #[arg(long, value_name = "PARAMETER")]
    x: Option<String>,
    /// The parameter along the vertical axis; without it, each alternative is a line
    #[arg(long, value_name = "PARAMETER", requires = "x")]
    y: Option<String>,
    /// The ends of the horizontal axis [default: 0..1, or wider for larger weights]
    #[arg(long, value_name = "FROM..TO", value_parser = range, requires = "x")]
    x_range: Option<[f64; 2]>,
    /// The ends of the vertical axis
    #[arg(long, value_name = "FROM..TO", value_parser = range, requires = "y")]
    y_range: Option<[f64; 2]>,
    /// What to draw: ignorance, utility, contribution:NAME or slope:NAME [default: utility along one axis, ignorance over two]
    #[arg(long, value_name = "QUANTITY", requires = "x")]
    show: Option<String>,
    /// Change another parameter first; may be repeated
    #[arg(long, value_name = "PARAMETER=VALUE", value_parser = setting, requires = "x")]
    set: Vec<(String, f64)>,
    /// Sweep this alternative alone [default: each one]
    #[arg(long, value_name = "NAME", requires = "x")]
    alternative: Option<String>,
    /// Points along each axis [default: 41]
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
    /// Find how far each weight can move, by itself, before the winner changes
    #[arg(long, conflicts_with_all = ["x", "steps"])]
    weights: bool,
    /// Write a .svg, .png or .csv file, instead of printing the values
    #[arg(short, long, value_name = "FIGURE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    input: AssessmentFile,
}

fn range(text: &str) -> std::result::Result<[f64; 2], &'static str> {
    let ends = text
        .split_once("..")
        .and_then(|(from, to)| Some([from.trim().parse().ok()?, to.trim().parse().ok()?]));
    ends.ok_or("expected two numbers, as in 0..0.5")
}

fn setting(text: &str) -> std::result::Result<(String, f64), &'static str> {
    let setting = text
        .rsplit_once('=')
        .and_then(|(name, value)| Some((name.trim().into(), value.trim().parse().ok()?)));
    setting.ok_or("expected a parameter and a number, as in weight:price=0.3")
}

#[derive(Clone, Copy)]
enum FileKind {
    Svg,
    Png,
    Csv,
}

impl FileKind {
    fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Ok(Self::Svg),
            Some("png") => Ok(Self::Png),
            Some("csv") => Ok(Self::Csv),
            _ => Err(Failure::usage(format!("{}: the name must end in .svg, .png or .csv", path.display()))),
        }
    }
}

impl Sweep {
    pub(crate) fn run(self, output: Output) -> Result {
        let kind = self.output.as_deref().map(FileKind::of).transpose()?;
        let assessment = self.input.read()?;
        if self.weights {
            return self.run_weights(&assessment, kind, output);
        }
        let surfaces = assessment.sweep(&self.sweeps(assessment.definition())?).map_err(Failure::usage)?;
        match (kind, output.format()) {
            (Some(kind), _) => self.write(
                kind,
                &count(surfaces.len(), "sweep"),
                || Figure::sweeps(&surfaces),
                || rows(&surfaces),
            ),
            (None, Format::Json) => output.json(&surfaces),
            (None, _) => {
                let rows = rows(&surfaces);
                output.rows(&rows[0], &rows[1..])
            }
        }
    }

    fn run_weights(&self, assessment: &Assessment, kind: Option<FileKind>, output: Output) -> Result {
        let sensitivity = assessment.sensitivity();
        let Some(listing) = assessment_wording::weights(&sensitivity, usize::MAX) else {
            let problem = "--weights needs two or more criteria, and one alternative that is ahead of others";
            return Err(Failure::in_file(&self.input.file, problem));
        };
        let rows = weight_rows(&sensitivity);
        match (kind, output.format()) {
            (Some(kind), _) => {
                self.write(kind, &count(rows.len() - 1, "weight"), || Figure::weights(&sensitivity), || rows)
            }
            (None, Format::Json) => output.json(&sensitivity),
            (None, Format::Csv) => output.rows(&rows[0], &rows[1..]),
            (None, Format::Table) => output.text(listing_text(&listing)),
        }
    }

    fn write(
        &self,
        kind: FileKind,
        what: &str,
        figure: impl FnOnce() -> Figure,
        rows: impl FnOnce() -> Vec<Vec<String>>,
    ) -> Result {
        let path = self.output.as_deref().expect("the kind of file is that of the output");
        protect_inputs_and_models(path, &[&self.input.file])?;
        let contents = match kind {
            FileKind::Svg => figure().svg().into_bytes(),
            FileKind::Png => figure().png().map_err(Failure::new)?,
            FileKind::Csv => csv_text(rows()).into_bytes(),
        };
        irin_formats::write_file(path, contents)?;
        note(format!("Wrote {what} to {}", path.display()));
        Ok(())
    }

    fn sweeps(&self, definition: &assessment::Definition) -> Result<Vec<assessment::Sweep>> {
        let Some(x) = &self.x else {
            if definition.sweeps.is_empty() {
                return Err(Failure::usage(
                    "the file has no saved sweeps; give --x, as in --x w1, or --weights",
                ));
            }
            let stepped = |saved: &assessment::Sweep| assessment::Sweep {
                steps: self.steps.or(saved.steps),
                ..saved.clone()
            };
            return Ok(definition.sweeps.iter().map(stepped).collect());
        };
        let sweep = |alternative: &String| assessment::Sweep {
            title: None,
            x: x.clone(),
            y: self.y.clone(),
            x_range: self.x_range,
            y_range: self.y_range,
            show: self.show.clone(),
            set: self.set.iter().cloned().collect(),
            alternative: Some(alternative.clone()),
            steps: self.steps,
        };
        Ok(match &self.alternative {
            Some(name) => vec![sweep(name)],
            None => definition.alternatives.iter().map(|alternative| sweep(&alternative.name)).collect(),
        })
    }
}

/// A header, and then a row for each point. A column is named for its quantity where all the sweeps agree.
fn rows(surfaces: &[Surface]) -> Vec<Vec<String>> {
    let name = |label: fn(&Surface) -> Option<&String>, otherwise: &str| {
        let first = surfaces.iter().find_map(label)?;
        Some(
            if surfaces.iter().all(|surface| label(surface) == Some(first)) { first } else { otherwise }
                .to_owned(),
        )
    };
    let y = name(|surface| Some(&surface.y.as_ref()?.label), "y");
    let has_y = y.is_some();
    let header =
        [Some("sweep".into()), name(|it| Some(&it.x.label), "x"), y, name(|it| Some(&it.label), "value")];
    let mut rows = vec![header.into_iter().flatten().collect()];
    for surface in surfaces {
        for (row, values) in surface.values.iter().enumerate() {
            let y =
                has_y.then(|| surface.y.as_ref().map(|axis| number(axis.values[row])).unwrap_or_default());
            rows.extend(surface.x.values.iter().zip(values).map(|(&x, value)| {
                let cells = [surface.title.clone(), number(x)].into_iter().chain(y.clone());
                cells.chain([value.map(number).unwrap_or_default()]).collect()
            }));
        }
    }
    rows
}

/// A header, and then a row for each weight that was tried.
fn weight_rows(sensitivity: &Sensitivity) -> Vec<Vec<String>> {
    let switch = |it: &Option<Switch>| {
        it.as_ref().map(|it| [number(it.weight), it.winner.clone()]).unwrap_or_default()
    };
    let rows = sensitivity.weights.iter().map(|range| {
        [[range.criterion.clone(), number(range.weight)], switch(&range.lower), switch(&range.upper)].concat()
    });
    let header = ["criterion", "weight", "lower", "lower_winner", "upper", "upper_winner"].map(String::from);
    [header.into()].into_iter().chain(rows).collect()
}
