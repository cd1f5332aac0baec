//! A worksheet that answers for one case, with live formulas.
//!
//! Users' names and categories are only ever written as text in cells of their own, to which the formulas refer.

use irin::RuleBase;
use irin::base::{Attribute, Domain};
use irin::wording::{exact, number};
use rust_xlsxwriter::utility::row_col_to_cell_absolute as absolute;
use rust_xlsxwriter::{
    DataValidation, DataValidationErrorStyle, DataValidationRule, Format, FormatAlign, FormatBorder, Formula,
    Workbook, Worksheet, XlsxError,
};

use super::formula::{Dialect, Formulas, limits};

const NAME: &str = "Calculator";
/// Excel's limits on the characters of a formula, and on the arguments of a function.
const LONGEST_FORMULA: usize = 8_000;
const MOST_CLASSES: usize = 255;
/// The row of the first input, and of the prediction.
const TOP: u32 = 4;
/// The column of the answer's labels, and that of the classes' names. Each attribute's categories follow those.
const ANSWER: u16 = 4;
const LISTS: u16 = 7;

/// Adds the calculator, or a sheet that says why the base can have none.
pub(crate) fn add_calculator(workbook: &mut Workbook, base: &RuleBase) -> Result<(), XlsxError> {
    let sheet = workbook.add_worksheet().set_name(NAME)?;
    let formulas = match Formulas::new(base) {
        Ok(formulas) => formulas,
        Err(refusal) => {
            return sheet.write_string(0, 0, format!("There is no calculator: {refusal}")).map(drop);
        }
    };
    let cells = Cells::new(&formulas);
    let working: Vec<String> = formulas.steps.iter().map(|step| step.value.spelled(&cells)).collect();
    if base.classes.len() > MOST_CLASSES || working.iter().any(|formula| formula.len() > LONGEST_FORMULA) {
        let problem =
            "There is no calculator: the model is too large for a spreadsheet's formulas. Use SQL or ONNX.";
        return sheet.write_string(0, 0, problem).map(drop);
    }
    // With no stored result, every program calculates the sheet as it opens it.
    sheet.set_formula_result_default("").set_landscape().set_print_fit_to_pages(1, 0);
    for (column, width) in [(0, 44), (1, 20), (2, 34), (3, 2), (ANSWER, 34), (ANSWER + 1, 22)] {
        sheet.set_column_width(column, width)?;
    }
    let title = if base.target.is_empty() { NAME.into() } else { format!("{NAME} for {}", base.target) };
    sheet.write_string_with_format(0, 0, title, &Format::new().set_bold().set_font_size(14))?;
    let guide = "Fill in the shaded cells, and leave empty what is not known. \
                 A change on the other sheets does not reach this one.";
    sheet.write_string(1, 0, guide)?;
    cells.write_case(sheet)?;
    cells.write_answer(sheet, base)?;
    cells.write_working(sheet, &working)?;
    sheet.set_print_area(0, 0, cells.steps.last().copied().unwrap_or(TOP), ANSWER + 1)?;
    Ok(())
}

fn heading() -> Format {
    Format::new().set_bold().set_border_bottom(FormatBorder::Thin)
}

fn wrapped() -> Format {
    Format::new().set_text_wrap().set_align(FormatAlign::Top)
}

/// Where everything is.
struct Cells<'f> {
    formulas: &'f Formulas<'f>,
    /// The row of the first input as it is read: a number, a category's place in its list, or empty text.
    read: u32,
    /// The row of each step.
    steps: Vec<u32>,
}

impl<'f> Cells<'f> {
    fn new(formulas: &'f Formulas<'f>) -> Self {
        let inputs = formulas.inputs.len() as u32;
        let read = TOP + inputs.max(formulas.outputs.len() as u32 + 1) + 3;
        let (mut steps, mut row) = (Vec::new(), read + inputs);
        for stage in &formulas.stages {
            // A stage of one step is its own title.
            row += if formulas.steps[stage.steps.start].label == stage.title { 1 } else { 2 };
            steps.extend((row..).take(stage.steps.len()));
            row += stage.steps.len() as u32;
        }
        Self { formulas, read, steps }
    }

    /// The cells that list so many names in one column.
    fn list(column: u16, names: usize) -> String {
        format!("{}:{}", absolute(TOP, column), absolute(TOP + names.max(1) as u32 - 1, column))
    }

    fn write_list(
        sheet: &mut Worksheet,
        column: u16,
        title: &str,
        names: &[&str],
    ) -> Result<String, XlsxError> {
        sheet.set_column_width(column, 20)?.write_string_with_format(TOP - 1, column, title, &heading())?;
        for (name, row) in names.iter().zip(TOP..) {
            sheet.write_string(row, column, *name)?;
        }
        Ok(Self::list(column, names.len()))
    }

    fn write_case(&self, sheet: &mut Worksheet) -> Result<(), XlsxError> {
        for (title, column) in ["The case", "Value", "Remark"].into_iter().zip(0..) {
            sheet.write_string_with_format(TOP - 1, column, title, &heading())?;
        }
        let title = "The case as it is read, with a category as its place in its list";
        sheet.write_string_with_format(self.read - 1, 0, title, &Format::new().set_bold())?;
        let shaded = wrapped()
            .set_background_color("#FFF8DC")
            .set_border(FormatBorder::Thin)
            .set_align(FormatAlign::Right);
        let mut lists = LISTS + 1..;
        for (input, &(_, attribute)) in self.formulas.inputs.iter().enumerate() {
            let (row, read_row) = (TOP + input as u32, self.read + input as u32);
            let (cell, read) = (format!("B{}", row + 1), self.input(input));
            let (reading, remark, allowed, format) = match &attribute.domain {
                Domain::Numeric { .. } => {
                    let allowed = DataValidation::new()
                        .allow_decimal_number(DataValidationRule::Between(-1e300, 1e300));
                    (
                        self.measurement(&cell, attribute),
                        remark_on_number(&read, attribute),
                        allowed,
                        shaded.clone(),
                    )
                }
                Domain::Categorical { .. } => {
                    let column = lists.next().unwrap_or_default();
                    let list = Self::write_list(sheet, column, &attribute.name, &attribute.level_names())?;
                    // MATCH would ignore letter case, and take * and ? for wildcards.
                    let place = format!("SUMPRODUCT(EXACT({list}, {cell}) * (ROW({list}) - {TOP}))");
                    let remark = format!(
                        r#"IF({cell} = "", "not known", IF({read} = "", "not in the list, so taken as not known", ""))"#
                    );
                    let allowed = DataValidation::new().allow_list_formula(Formula::new(&list));
                    let allowed = allowed.set_error_style(DataValidationErrorStyle::Warning);
                    (
                        format!(r#"IF({place} = 0, "", {place})"#),
                        remark,
                        allowed,
                        shaded.clone().set_num_format("@"),
                    )
                }
            };
            sheet
                .write_string_with_format(row, 0, &attribute.name, &wrapped())?
                .write_blank(row, 1, &format)?;
            sheet.add_data_validation(row, 1, row, 1, &allowed)?;
            sheet.write_formula_with_format(
                row,
                2,
                remark.as_str(),
                &wrapped().set_font_color("#586474").set_indent(1),
            )?;
            sheet.write_string_with_format(read_row, 0, &attribute.name, &wrapped())?;
            sheet.write_formula(read_row, 1, reading.as_str())?;
        }
        Ok(())
    }

    /// Anything but a possible number is an error, which reaches the answer.
    fn measurement(&self, cell: &str, attribute: &Attribute) -> String {
        let marks =
            self.formulas.missing_numbers.iter().map(|&mark| format!(", {cell} = {}", self.number(mark)));
        let limits = limits(attribute).map(|(sign, end)| format!(", {cell} {sign} {}", self.number(end)));
        let (marks, limits) = (marks.collect::<String>(), limits.collect::<String>());
        format!(r#"IF(OR({cell} = ""{marks}), "", IF(AND(ISNUMBER({cell}){limits}), {cell}, NA()))"#)
    }

    fn write_answer(&self, sheet: &mut Worksheet, base: &RuleBase) -> Result<(), XlsxError> {
        sheet.write_string_with_format(TOP - 1, ANSWER, "The answer", &heading())?;
        sheet.write_blank(TOP - 1, ANSWER + 1, &heading())?;
        let mut rows = TOP..;
        if let Some((steps, sign)) = &self.formulas.decision {
            let names: Vec<&str> = base.classes.iter().map(|class| class.name.as_str()).collect();
            let classes = Self::write_list(sheet, LISTS, "Classes", &names)?;
            let merits = format!("{}:{}", self.step(steps.start), self.step(steps.end - 1));
            let best = if *sign == ">=" { "MAX" } else { "MIN" };
            let prediction = format!("INDEX({classes}, MATCH({best}({merits}), {merits}, 0))");
            let strong = wrapped().set_bold();
            sheet.write_string_with_format(TOP, ANSWER, "Prediction", &strong)?;
            sheet.write_formula_with_format(
                TOP,
                ANSWER + 1,
                prediction.as_str(),
                &strong.set_align(FormatAlign::Right),
            )?;
            rows.next();
        }
        for (output, row) in self.formulas.outputs.iter().zip(rows) {
            let format = wrapped().set_num_format(if output.is_probability { "0.0%" } else { "General" });
            sheet.write_string_with_format(
                row,
                ANSWER,
                &self.formulas.steps[output.step].label,
                &wrapped(),
            )?;
            sheet.write_formula_with_format(row, ANSWER + 1, self.step(output.step).as_str(), &format)?;
        }
        Ok(())
    }

    fn write_working(&self, sheet: &mut Worksheet, working: &[String]) -> Result<(), XlsxError> {
        for stage in &self.formulas.stages {
            for step in stage.steps.clone() {
                let (row, label) = (self.steps[step], &self.formulas.steps[step].label);
                let format = if label == stage.title { wrapped().set_bold() } else { wrapped() };
                if step == stage.steps.start && label != stage.title {
                    sheet.write_string_with_format(row - 1, 0, stage.title, &Format::new().set_bold())?;
                }
                let label: String = label.chars().take(1_000).collect();
                sheet.write_string_with_format(row, 0, label, &format)?.write_formula(
                    row,
                    1,
                    working[step].as_str(),
                )?;
            }
        }
        Ok(())
    }
}

fn remark_on_number(read: &str, attribute: &Attribute) -> String {
    let seen = match attribute.domain {
        Domain::Numeric { range: Some((least, most)), .. } => {
            let words = format!("{} to {}", number(least), number(most));
            format!(
                r#"IF(OR({read} < {}, {read} > {}), "outside {words}, the range in training", "")"#,
                exact(least),
                exact(most)
            )
        }
        _ => r#""""#.into(),
    };
    format!(r#"IF(ISERROR({read}), "not a number that it can be", IF({read} = "", "not known", {seen}))"#)
}

impl Dialect for Cells<'_> {
    fn number(&self, number: f64) -> String {
        exact(number).to_uppercase()
    }

    fn step(&self, step: usize) -> String {
        format!("B{}", self.steps[step] + 1)
    }

    fn input(&self, input: usize) -> String {
        format!("B{}", self.read + input as u32 + 1)
    }

    fn missing(&self, input: usize) -> String {
        format!(r#"{} = """#, self.input(input))
    }

    fn among(&self, input: usize, categories: &[usize]) -> String {
        let places: Vec<String> = categories.iter().map(|category| (category + 1).to_string()).collect();
        match &places[..] {
            [only] => format!("{} = {only}", self.input(input)),
            _ => format!("ISNUMBER(MATCH({}, {{{}}}, 0))", self.input(input), places.join(",")),
        }
    }

    fn quotient(&self, dividend: String, divisor: String) -> String {
        format!("{dividend} / {divisor}")
    }

    fn greatest(&self, values: Vec<String>) -> String {
        format!("MAX({})", values.join(", "))
    }

    fn cases(&self, cases: Vec<(String, String)>, otherwise: String) -> String {
        cases
            .into_iter()
            .rev()
            .fold(otherwise, |rest, (check, value)| format!("IF({check}, {value}, {rest})"))
    }
}
