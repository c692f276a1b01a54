//! The base of the Python class `Game`: its rules, its engines, and what theory says of it.

use std::hash::BuildHasher;

use parking_lot::Mutex;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyTuple};
use rustc_hash::FxBuildHasher;

use super::{Whole, run_long, value_error};
use crate::game::{Code, Period, Rules};
use crate::patterns::{Quantity, Table};
use crate::search::{Limits, Outcome};
use crate::solver::{Engine, Eval};
use crate::theory::quotient::{Element, QuotientBuilder};
use crate::theory::values::NimValues;

#[pyclass(frozen, subclass, module = "bouton._native")]
pub struct BaseGame {
    pub(super) rules: Rules,
    /// The engines that are not at work. Each evaluation has its own, since they can share nothing,
    /// and so has each thread, so that none waits for another.
    engines: Mutex<Vec<Engine>>,
}

impl BaseGame {
    /// Runs `job` as [`run_long`] does, on an engine that has the evaluation `eval`.
    pub fn with_engine<T: Send>(
        &self,
        py: Python,
        eval: &str,
        timeout: Option<f64>,
        mut job: impl FnMut(&mut Engine, &Limits) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let eval: Eval = eval.parse()?;
        let idle = || self.engines.lock();
        let kept = idle().extract_if(.., |engine| engine.solver.eval() == eval).next();
        let mut engine = kept.unwrap_or_else(|| Engine::new(self.rules.clone()));
        engine.solver.set_eval(eval);
        let result = run_long(py, timeout, |limits| {
            let result = job(&mut engine, limits);
            // A fault of the rule comes first, since it may be why the job failed.
            self.rules.game.check_rule()?;
            result
        });
        idle().push(engine);
        result
    }
}

#[pymethods]
impl BaseGame {
    #[new]
    #[pyo3(signature = (name = "nim", play = "misere"))]
    fn new(name: &str, play: &str) -> PyResult<Self> {
        let rules = Rules { game: name.parse()?, play: play.parse()? };
        Ok(Self { rules, engines: Mutex::default() })
    }

    /// The game's name, code or rule, tidied.
    #[getter]
    fn name(&self) -> String {
        self.rules.game.to_string()
    }

    /// "misere" or "normal".
    #[getter]
    fn play(&self) -> String {
        self.rules.play.to_string()
    }

    /// Whether a move changes one heap, whatever the others are.
    #[getter]
    fn has_independent_heaps(&self) -> bool {
        self.rules.game.has_independent_heaps()
    }

    /// The nim-values, in eight bytes each.
    #[pyo3(name = "_values")]
    fn values(&self, py: Python, last: Whole, timeout: Option<f64>) -> PyResult<Py<PyByteArray>> {
        let mut values = NimValues::new(&self.rules.game.clone().with_independent_heaps()?);
        if last.0 > NimValues::MAX_HEAP {
            return Err(value_error(format!("values reach heap {} at most", NimValues::MAX_HEAP)));
        }
        let array = PyByteArray::new_with(py, (last.0 as usize + 1) * 8, |bytes| {
            run_long(py, timeout, |limits| {
                values.reach(last.0, limits)?;
                for (heap, bytes) in (0..).zip(bytes.as_chunks_mut().0) {
                    let beyond = || PyRuntimeError::new_err(format!("heap {heap} is out of reach"));
                    *bytes = values.get(heap).ok_or_else(beyond)?.to_ne_bytes();
                    if heap % (1 << 16) == 0xffff {
                        limits.check()?;
                    }
                }
                Ok(self.rules.game.check_rule()?)
            })
        });
        array.map(Bound::unbind)
    }

    /// Row by row, the outcomes in one byte each, or the nim-values in eight.
    #[pyo3(name = "_table")]
    fn table(
        &self,
        py: Python,
        last: Whole,
        values: bool,
        timeout: Option<f64>,
    ) -> PyResult<Vec<u8>> {
        let quantity = if values { Quantity::NimValue } else { Quantity::Outcome };
        self.with_engine(py, "exact", timeout, |engine, limits| {
            let table = Table::solve(&mut engine.solver, quantity, last.0, limits, &mut |_| ())?;
            if let Some((_, cause)) = table.unproved() {
                return Err(cause.clone().into());
            }
            let mut bytes = Vec::new();
            for (row, outcomes) in table.rows().enumerate() {
                for (column, &outcome) in outcomes.iter().enumerate() {
                    match table.value(row, column) {
                        Some(value) => bytes.extend(value.to_ne_bytes()),
                        None => bytes.push(u8::from(outcome == Some(Outcome::Win))),
                    }
                }
            }
            Ok(bytes)
        })
    }

    #[pyo3(name = "_period")]
    fn period(&self, py: Python, last: Whole, timeout: Option<f64>) -> PyResult<Option<[u64; 3]>> {
        let mut values = NimValues::new(&self.rules.game.clone().with_independent_heaps()?);
        if values.may_prove_period() {
            run_long(py, timeout, |limits| Ok(values.search_period(last.0, limits)?))?;
            values.find_period();
        }
        Ok(values.arithmetic_period().map(period_fields))
    }

    /// The fields of the Python class `Quotient`, with elements by their index.
    #[pyo3(name = "_quotient")]
    fn quotient(
        &self,
        py: Python,
        last: Option<Whole>,
        timeout: Option<f64>,
    ) -> PyResult<Py<PyTuple>> {
        let game = self.rules.game.clone().with_independent_heaps()?;
        if last.is_none() && game.as_code().and_then(Code::digits).is_none() {
            let why = "no theorem can prove that a quotient covers every heap of";
            return Err(value_error(format!("{why} {game}: say with max_heap how far to go")));
        }
        let (mut builder, last) = (QuotientBuilder::new(&game), last.map_or(u64::MAX, |n| n.0));
        run_long(py, timeout, |limits| Ok(builder.reach(last, limits)?))?;
        let (quotient, presentation) = (builder.quotient(), builder.quotient().presentation());
        let heaps = (0..=quotient.last_heap()).filter_map(|heap| quotient.element(heap));
        let fields = (
            quotient.elements().map(|element| quotient.word(element)).collect::<Vec<_>>(),
            presentation.generators,
            presentation.relations,
            quotient.p_portion().map(Element::index).collect::<Vec<_>>(),
            heaps.map(Element::index).collect::<Vec<_>>(),
            quotient.period().map(period_fields),
        );
        Ok(fields.into_pyobject(py)?.unbind())
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.rules == other.rules
    }

    fn __hash__(&self) -> u64 {
        FxBuildHasher.hash_one(&self.rules)
    }

    fn __str__(&self) -> String {
        self.rules.summary()
    }
}

fn period_fields(Period { period, preperiod, saltus }: Period) -> [u64; 3] {
    [period, preperiod, saltus]
}
