//! Combining, tracing and bounding evidence, one case or a batch at a time.

use std::borrow::Cow;

use irin_evidence::{Batch, Evidence, IntervalEvidence, Trace};
use numpy::{PyArray1, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use rayon::prelude::*;

use crate::convert::{filled, plain, row_major};
use crate::error::{EvidenceError, Result};
use crate::threads::Jobs;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(combine, module)?)?;
    module.add_function(wrap_pyfunction!(trace, module)?)?;
    module.add_function(wrap_pyfunction!(plan, module)?)?;
    module.add_function(wrap_pyfunction!(bounds, module)?)
}

/// An argument that holds numbers on any number of axes.
enum Floats<'py> {
    Array(PyReadonlyArrayDyn<'py, f64>),
    /// A list, or a list of lists. Reading it here is several times as fast as having NumPy do so.
    Listed {
        numbers: Vec<f64>,
        shape: [usize; 2],
        axes: usize,
    },
}

impl<'py> Floats<'py> {
    fn new(name: &str, value: &Bound<'py, PyAny>) -> PyResult<Self> {
        if let Some(listed) = Self::listed(value) {
            return Ok(listed);
        }
        match value.cast::<PyArrayDyn<f64>>() {
            Ok(array) if value.is_exact_instance_of::<numpy::PyUntypedArray>() && array.is_aligned() => {
                Ok(Self::Array(array.try_readonly()?))
            }
            _ => {
                let convert = value.py().import("irin.evidence._arrays")?.getattr("as_floats")?;
                Ok(Self::Array(convert.call1((name, value))?.extract()?))
            }
        }
    }

    fn listed(value: &Bound<'py, PyAny>) -> Option<Self> {
        let rows = value.cast::<PyList>().ok()?;
        let width = rows.iter().next()?.cast::<PyList>().ok().map(|row| row.len());
        let mut numbers = Vec::with_capacity(rows.len() * width.unwrap_or(1).min(64));
        for row in rows {
            let Some(width) = width else {
                numbers.push(row.extract().ok()?);
                continue;
            };
            for cell in row.cast::<PyList>().ok().filter(|row| row.len() == width)? {
                numbers.push(cell.extract().ok()?);
            }
        }
        let (shape, axes) = width.map_or(([rows.len(), 0], 1), |width| ([rows.len(), width], 2));
        Some(Self::Listed { numbers, shape, axes })
    }

    fn shape(&self) -> &[usize] {
        match self {
            Self::Array(array) => array.shape(),
            Self::Listed { shape, axes, .. } => &shape[..*axes],
        }
    }

    fn numbers(&self) -> Cow<'_, [f64]> {
        match self {
            Self::Array(array) => row_major(array),
            Self::Listed { numbers, .. } => Cow::Borrowed(numbers),
        }
    }
}

/// The arguments that every function takes, with shapes that agree.
struct Pieces<'py> {
    beliefs: Floats<'py>,
    weights: Floats<'py>,
    reliabilities: Option<Floats<'py>>,
    /// The number of cases, if this is a batch.
    cases: Option<usize>,
    pieces: usize,
    grades: usize,
}

type Argument<'a, 'py> = &'a Bound<'py, PyAny>;

impl<'py> Pieces<'py> {
    fn new(
        beliefs: Argument<'_, 'py>,
        weights: Argument<'_, 'py>,
        reliabilities: Option<Argument<'_, 'py>>,
    ) -> PyResult<Self> {
        let beliefs = Floats::new("beliefs", beliefs)?;
        let (cases, pieces, grades) = match *beliefs.shape() {
            [pieces, grades] => (None, pieces, grades),
            [cases, pieces, grades] => (Some(cases), pieces, grades),
            ref shape => return Err(misshapen("beliefs", "be pieces by grades, or a batch of those", shape)),
        };
        let per_piece = |name, value| {
            let floats = Floats::new(name, value)?;
            if floats.shape() == [pieces] || cases.is_some_and(|cases| floats.shape() == [cases, pieces]) {
                return Ok(floats);
            }
            Err(misshapen(name, &format!("hold one number for each of the {pieces} pieces"), floats.shape()))
        };
        let weights = per_piece("weights", weights)?;
        let reliabilities = reliabilities.map(|value| per_piece("reliabilities", value)).transpose()?;
        Ok(Self { beliefs, weights, reliabilities, cases, pieces, grades })
    }

    /// Lends the beliefs, the weights and the reliabilities.
    fn with_numbers<T>(&self, work: impl FnOnce(&[f64], &[f64], Option<&[f64]>) -> Result<T>) -> Result<T> {
        let reliabilities = self.reliabilities.as_ref().map(Floats::numbers);
        work(&self.beliefs.numbers(), &self.weights.numbers(), reliabilities.as_deref())
    }

    /// Gathers `width` numbers from each result, with an axis of cases first if this is a batch.
    fn rows<R>(
        &self,
        py: Python<'py>,
        results: &[R],
        width: usize,
        field: impl Fn(&R) -> &[f64],
    ) -> PyResult<Bound<'py, PyArrayDyn<f64>>> {
        let shape: Vec<usize> = self.cases.into_iter().chain([width]).collect();
        PyArray1::from_vec(py, results.iter().flat_map(field).copied().collect()).reshape(shape)
    }

    /// One value from each result: an array if this is a batch, and otherwise the value itself.
    fn scalars<R, T: numpy::Element + IntoPyObject<'py>>(
        &self,
        py: Python<'py>,
        results: &[R],
        field: impl Fn(&R) -> T,
    ) -> PyResult<Bound<'py, PyAny>> {
        match self.cases {
            Some(_) => Ok(PyArray1::from_iter(py, results.iter().map(field)).into_any()),
            None => field(&results[0]).into_bound_py_any(py),
        }
    }
}

fn misshapen(name: &str, rule: &str, shape: &[usize]) -> PyErr {
    EvidenceError::new_err(format!("{name} must {rule}, but their shape is {shape:?}"))
}

/// The combined beliefs and ignorance.
#[pyfunction]
fn combine<'py>(
    py: Python<'py>,
    beliefs: Argument<'_, 'py>,
    weights: Argument<'_, 'py>,
    reliabilities: Option<Argument<'_, 'py>>,
    n_jobs: Jobs,
) -> Result<(Bound<'py, PyAny>, Bound<'py, PyAny>)> {
    let given = Pieces::new(beliefs, weights, reliabilities)?;
    given.with_numbers(|beliefs, weights, reliabilities| {
        let Some(cases) = given.cases else {
            let combined = Evidence::new(beliefs, weights, reliabilities)?.combine()?;
            let beliefs = PyArray1::from_slice(py, &combined.beliefs);
            return Ok((beliefs.into_any(), combined.ignorance.into_bound_py_any(py)?));
        };
        let batch = Batch::new(beliefs, [cases, given.pieces, given.grades], weights, reliabilities)?;
        let mut ignorance = vec![0.0; cases];
        let beliefs = filled(py, [cases, given.grades], |beliefs| {
            n_jobs.run(py, || batch.combine_into(beliefs, &mut ignorance))
        })?;
        Ok((beliefs.into_any(), PyArray1::from_vec(py, ignorance).into_any()))
    })
}

/// The fields of `irin.evidence.Trace`.
#[pyfunction]
fn trace<'py>(
    py: Python<'py>,
    beliefs: Argument<'_, 'py>,
    weights: Argument<'_, 'py>,
    reliabilities: Option<Argument<'_, 'py>>,
    n_jobs: Jobs,
) -> Result<Bound<'py, PyDict>> {
    let given = Pieces::new(beliefs, weights, reliabilities)?;
    let traces = given.with_numbers(|beliefs, weights, reliabilities| {
        let Some(cases) = given.cases else {
            return Ok(vec![Evidence::new(beliefs, weights, reliabilities)?.trace()?]);
        };
        let batch = Batch::new(beliefs, [cases, given.pieces, given.grades], weights, reliabilities)?;
        n_jobs.run(py, || batch.map(|evidence| evidence.trace()))
    })?;
    let per_piece = |field: fn(&Trace) -> &[f64]| given.rows(py, &traces, given.pieces, field);
    let d_reliability =
        reliabilities.map(|_| per_piece(|it| it.d_reliability.as_deref().unwrap_or_default()));
    let fields = PyDict::new(py);
    fields.set_item("beliefs", given.rows(py, &traces, given.grades, |it| &it.combined.beliefs)?)?;
    fields.set_item("ignorance", given.scalars(py, &traces, |it| it.combined.ignorance)?)?;
    fields.set_item("d_weight", per_piece(|it| &it.d_weight)?)?;
    fields.set_item("d_reliability", d_reliability.transpose()?)?;
    fields.set_item("d_ignorance", per_piece(|it| &it.d_ignorance)?)?;
    fields.set_item("contribution", per_piece(|it| &it.contribution)?)?;
    fields.set_item("slope", per_piece(|it| &it.slope)?)?;
    fields.set_item("drop", per_piece(|it| &it.drop)?)?;
    Ok(fields)
}

/// The pieces to complete within a budget.
#[pyfunction]
fn plan<'py>(
    py: Python<'py>,
    beliefs: Argument<'_, 'py>,
    weights: Argument<'_, 'py>,
    reliabilities: Option<Argument<'_, 'py>>,
    costs: Option<Argument<'_, 'py>>,
    budget: f64,
) -> Result<Bound<'py, PyAny>> {
    let given = Pieces::new(beliefs, weights, reliabilities)?;
    if given.cases.is_some() {
        return Err(misshapen("beliefs", "be pieces by grades", given.beliefs.shape()).into());
    }
    let costs = costs.map(|costs| Floats::new("costs", costs)).transpose()?;
    let costs = costs.map_or_else(|| vec![1.0; given.pieces], |costs| costs.numbers().into_owned());
    let plan = given.with_numbers(|beliefs, weights, reliabilities| {
        Jobs::default().run(py, || Evidence::new(beliefs, weights, reliabilities)?.plan(&costs, budget))
    })?;
    Ok(plain(py, &plan)?)
}

/// The fields of `irin.evidence.Bounds`.
#[pyfunction]
fn bounds<'py>(
    py: Python<'py>,
    lower: Argument<'_, 'py>,
    upper: Argument<'_, 'py>,
    weights: Argument<'_, 'py>,
    complete: bool,
    reliabilities: Option<Argument<'_, 'py>>,
    n_jobs: Jobs,
) -> Result<Bound<'py, PyDict>> {
    let given = Pieces::new(lower, weights, reliabilities)?;
    let upper = Floats::new("upper ends", upper)?;
    if upper.shape() != given.beliefs.shape() {
        let rule = format!("have the shape of the lower ends, {:?}", given.beliefs.shape());
        return Err(misshapen("upper ends", &rule, upper.shape()).into());
    }
    let (upper, Pieces { cases, pieces, grades, .. }) = (upper.numbers(), &given);
    let all = given.with_numbers(|lower, weights, reliabilities| {
        let bound = |case| {
            let (lower, upper) = (part(lower, case, pieces * grades), part(&upper, case, pieces * grades));
            let reliabilities = reliabilities.map(|all| part(all, case, *pieces));
            IntervalEvidence::new(lower, upper, part(weights, case, *pieces), reliabilities, complete)
                .map(|evidence| evidence.bounds())
                .map_err(|error| match cases {
                    Some(_) => irin_evidence::Error::Case { case, error: Box::new(error) },
                    None => error,
                })
        };
        n_jobs.run_with(py, |monitor| {
            let wanted =
                (0..cases.unwrap_or(1)).into_par_iter().filter(|_| monitor.progress(0.0).is_continue());
            wanted.map(bound).collect::<Vec<_>>().into_iter().collect::<irin_evidence::Result<Vec<_>>>()
        })
    })?;
    let fields = PyDict::new(py);
    fields.set_item("lower", given.rows(py, &all, *grades, |it| &it.lower)?)?;
    fields.set_item("upper", given.rows(py, &all, *grades, |it| &it.upper)?)?;
    fields.set_item("exact", given.scalars(py, &all, |it| it.exact)?)?;
    fields.set_item("slack", given.scalars(py, &all, |it| it.slack)?)?;
    fields.set_item("ignorance_lower", given.scalars(py, &all, |it| it.ignorance.lower)?)?;
    fields.set_item("ignorance_upper", given.scalars(py, &all, |it| it.ignorance.upper)?)?;
    Ok(fields)
}

/// One case's `size` numbers, which are all of them if the cases share them.
fn part(numbers: &[f64], case: usize, size: usize) -> &[f64] {
    if numbers.len() == size { numbers } else { &numbers[case * size..][..size] }
}
