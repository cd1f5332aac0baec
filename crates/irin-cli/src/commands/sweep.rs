//! `irin sweep`.

use std::path::{Path, PathBuf};

use irin::wording::{count, number};
use irin_evidence::assessment::{self, Surface};
use irin_formats::write::csv_text;
use irin_report::Figure;

use crate::assessment_file::AssessmentFile;
use crate::failure::{Failure, Result};
use crate::output::{Format, Output, note, protect_inputs_and_models};

/// Draw an assessment's ignorance, or a criterion's contribution to it, over two parameters
///
/// A PARAMETER is weight:NAME, reliability:NAME or ignorance:NAME, where NAME is a criterion; w1, r1 and d1
/// are short for those of the first criterion, and so on. Without --x and --y, the sweeps saved in the file
/// are drawn together.
#[derive(Debug, clap::Args)]
pub(crate) struct Sweep {
    /// The parameter along the horizontal axis
    #[arg(long, value_name = "PARAMETER", requires = "y")]
    x: Option<String>,
    /// The parameter along the vertical axis
    #[arg(long, value_name = "PARAMETER", requires = "x")]
    y: Option<String>,
    /// The ends of the horizontal axis [default: 0..1, or wider for larger weights]
    #[arg(long, value_name = "FROM..TO", value_parser = range, requires = "x")]
    x_range: Option<[f64; 2]>,
    /// The ends of the vertical axis
    #[arg(long, value_name = "FROM..TO", value_parser = range, requires = "x")]
    y_range: Option<[f64; 2]>,
    /// What to draw: ignorance, utility, contribution:NAME or slope:NAME [default: ignorance]
    #[arg(long, value_name = "QUANTITY", requires = "x")]
    show: Option<String>,
    /// Change another parameter first; may be repeated
    #[arg(long, value_name = "PARAMETER=VALUE", value_parser = setting, requires = "x")]
    set: Vec<(String, f64)>,
    /// Sweep this alternative alone [default: each one, in a panel of its own]
    #[arg(long, value_name = "NAME", requires = "x")]
    alternative: Option<String>,
    /// Points along each axis [default: 41]
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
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
        let destination =
            self.output.as_deref().map(|path| FileKind::of(path).map(|kind| (path, kind))).transpose()?;
        let assessment = self.input.read()?;
        let surfaces = assessment.sweep(&self.sweeps(assessment.definition())?).map_err(Failure::usage)?;
        let Some((path, kind)) = destination else {
            if output.format() == Format::Json {
                return output.json(&surfaces);
            }
            let rows = rows(&surfaces);
            return output.rows(&rows[0], &rows[1..]);
        };
        protect_inputs_and_models(path, &[&self.input.file])?;
        let contents = match kind {
            FileKind::Svg => Figure::heat_maps(&surfaces).svg().into_bytes(),
            FileKind::Png => Figure::heat_maps(&surfaces).png().map_err(Failure::new)?,
            FileKind::Csv => csv_text(rows(&surfaces)).into_bytes(),
        };
        irin_formats::write_file(path, contents)?;
        note(format!("Wrote {} to {}", count(surfaces.len(), "sweep"), path.display()));
        Ok(())
    }

    fn sweeps(&self, definition: &assessment::Definition) -> Result<Vec<assessment::Sweep>> {
        let (Some(x), Some(y)) = (&self.x, &self.y) else {
            if definition.sweeps.is_empty() {
                return Err(Failure::usage(
                    "the file has no saved sweeps; give --x and --y, as in --x w1 --y r1",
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
            y: y.clone(),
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
    let name = |label: fn(&Surface) -> &String, otherwise: &str| {
        let first = surfaces
            .first()
            .map(label)
            .filter(|&first| surfaces.iter().all(|surface| label(surface) == first));
        first.map_or(otherwise, String::as_str).to_owned()
    };
    let (x, y) = (name(|surface| &surface.x.label, "x"), name(|surface| &surface.y.label, "y"));
    let mut rows = vec![vec!["sweep".into(), x, y, name(|surface| &surface.label, "value")]];
    for surface in surfaces {
        for (&y, values) in surface.y.values.iter().zip(&surface.values) {
            let points = surface.x.values.iter().zip(values);
            rows.extend(points.map(|(&x, value)| {
                vec![surface.title.clone(), number(x), number(y), value.map(number).unwrap_or_default()]
            }));
        }
    }
    rows
}
