//! Builds a graph from ordinary arithmetic. Tensors broadcast as NumPy's arrays do.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ops::{Add, Div, Mul, Sub};

use super::proto::{self, Attribute, Element, ValueInfo};

const MACHINE_LEARNING: &str = "ai.onnx.ml";

#[derive(Default)]
pub struct Graph {
    proto: RefCell<proto::Graph>,
    /// Each tensor's name.
    names: RefCell<Vec<String>>,
    /// The names of the inputs, which are the user's and so could be anything.
    reserved: HashSet<String>,
}

/// A value in a graph.
#[derive(Clone, Copy)]
pub struct Tensor<'g> {
    graph: &'g Graph,
    id: usize,
}

impl Graph {
    pub fn reserving(inputs: impl IntoIterator<Item = String>) -> Self {
        Self { reserved: inputs.into_iter().collect(), ..Self::default() }
    }

    /// An input with one element for each row.
    pub fn input(&self, name: &str, element: Element) -> Tensor<'_> {
        self.proto.borrow_mut().input.push(ValueInfo::of_rows(name, element, None));
        self.named(name.into())
    }

    pub fn output(&self, name: &str, tensor: Tensor<'_>, element: Element, width: Option<usize>) {
        let name = self.unreserved(name.into());
        let mut proto = self.proto.borrow_mut();
        proto.output.push(ValueInfo::of_rows(&name, element, width));
        let (input, output) = (vec![tensor.name()], vec![name]);
        proto.node.push(proto::Node { input, output, op_type: "Identity".into(), ..Default::default() });
    }

    /// Constant numbers, with the last axis running fastest.
    pub fn numbers(&self, shape: &[usize], numbers: impl IntoIterator<Item = f64>) -> Tensor<'_> {
        let double_data = numbers.into_iter().collect();
        self.constant(shape, Element::Double, proto::Tensor { double_data, ..Default::default() })
    }

    /// Constant numbers that are the same for every row.
    pub fn column(&self, numbers: impl IntoIterator<Item = f64>) -> Tensor<'_> {
        let numbers: Vec<f64> = numbers.into_iter().collect();
        self.numbers(&[numbers.len(), 1], numbers)
    }

    pub fn integers(&self, integers: impl IntoIterator<Item = i64>) -> Tensor<'_> {
        let int64_data: Vec<i64> = integers.into_iter().collect();
        self.constant(&[int64_data.len()], Element::Int64, proto::Tensor { int64_data, ..Default::default() })
    }

    pub fn strings(&self, string_data: Vec<String>) -> Tensor<'_> {
        let shape = [string_data.len()];
        self.constant(&shape, Element::String, proto::Tensor { string_data, ..Default::default() })
    }

    /// Joins tensors along their first axis.
    pub fn stack<'g>(&'g self, tensors: &[Tensor<'g>]) -> Tensor<'g> {
        self.node("Concat", tensors, vec![Attribute::int("axis", 0)])
    }

    pub fn into_model(self, metadata: Vec<proto::Entry>) -> proto::Model {
        let graph = proto::Graph { name: "irin".into(), ..self.proto.into_inner() };
        let mut opset_import = vec![proto::OperatorSet { domain: String::new(), version: 18 }];
        if graph.node.iter().any(|node| node.domain == MACHINE_LEARNING) {
            opset_import.push(proto::OperatorSet { domain: MACHINE_LEARNING.into(), version: 2 });
        }
        proto::Model {
            ir_version: 8,
            producer_name: "irin".into(),
            producer_version: env!("CARGO_PKG_VERSION").into(),
            graph: Some(graph),
            opset_import,
            metadata_props: metadata,
        }
    }

    fn constant(&self, shape: &[usize], element: Element, data: proto::Tensor) -> Tensor<'_> {
        let (tensor, dims) = (self.fresh(), shape.iter().map(|&length| length as i64).collect());
        let data = proto::Tensor { dims, data_type: element as i32, name: tensor.name(), ..data };
        self.proto.borrow_mut().initializer.push(data);
        tensor
    }

    fn node(&self, operator: &str, inputs: &[Tensor<'_>], attribute: Vec<Attribute>) -> Tensor<'_> {
        let tensor = self.fresh();
        self.proto.borrow_mut().node.push(proto::Node {
            input: inputs.iter().map(|input| input.name()).collect(),
            output: vec![tensor.name()],
            op_type: operator.into(),
            attribute,
            domain: if operator == "LabelEncoder" { MACHINE_LEARNING.into() } else { String::new() },
        });
        tensor
    }

    fn fresh(&self) -> Tensor<'_> {
        let name = format!("t{}", self.names.borrow().len());
        self.named(self.unreserved(name))
    }

    fn named(&self, name: String) -> Tensor<'_> {
        let mut names = self.names.borrow_mut();
        names.push(name);
        Tensor { graph: self, id: names.len() - 1 }
    }

    fn unreserved(&self, mut name: String) -> String {
        while self.reserved.contains(&name) {
            name.push('_');
        }
        name
    }
}

/// A tensor, or a number to stand beside one.
pub trait Operand<'g> {
    fn tensor(self, graph: &'g Graph) -> Tensor<'g>;
}

impl<'g> Operand<'g> for Tensor<'g> {
    fn tensor(self, _: &'g Graph) -> Self {
        self
    }
}

impl<'g> Operand<'g> for f64 {
    fn tensor(self, graph: &'g Graph) -> Tensor<'g> {
        graph.numbers(&[], [self])
    }
}

impl<'g> Tensor<'g> {
    fn name(self) -> String {
        self.graph.names.borrow()[self.id].clone()
    }

    /// Applies an operator that takes nothing else, such as `Exp`.
    pub fn apply(self, operator: &str) -> Self {
        self.graph.node(operator, &[self], Vec::new())
    }

    /// Applies an operator that takes two tensors, such as `Max`.
    pub fn with(self, operator: &str, other: impl Operand<'g>) -> Self {
        self.graph.node(operator, &[self, other.tensor(self.graph)], Vec::new())
    }

    /// Takes from `yes` where this is true, and from `no` elsewhere.
    pub fn choose(self, yes: impl Operand<'g>, no: impl Operand<'g>) -> Self {
        self.graph.node("Where", &[self, yes.tensor(self.graph), no.tensor(self.graph)], Vec::new())
    }

    /// Removes an axis by an operator such as `ReduceSum`.
    pub fn reduce(self, operator: &str, axis: i64) -> Self {
        self.graph.node(operator, &[self, self.graph.integers([axis])], vec![Attribute::int("keepdims", 0)])
    }

    /// The position of the largest element along the first axis, or of the first among equals.
    pub fn argmax(self) -> Self {
        self.graph.node("ArgMax", &[self], vec![Attribute::int("keepdims", 0)])
    }

    pub fn gather(self, axis: i64, positions: Self) -> Self {
        self.graph.node("Gather", &[self, positions], vec![Attribute::int("axis", axis)])
    }

    /// Each string's position among `names`, or their number if it is not one of them.
    pub fn position_among(self, names: &[String]) -> Self {
        let count = names.len() as i64;
        let table = vec![
            Attribute::strings("keys_strings", names.to_vec()),
            Attribute::ints("values_int64s", (0..count).collect()),
            Attribute::int("default_int64", count),
        ];
        self.graph.node("LabelEncoder", &[self], table)
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident),+) => {$(
        impl<'g, T: Operand<'g>> $operator<T> for Tensor<'g> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.with(stringify!($operator), other)
            }
        }

        impl<'g> $operator<Tensor<'g>> for f64 {
            type Output = Tensor<'g>;

            fn $method(self, other: Tensor<'g>) -> Tensor<'g> {
                self.tensor(other.graph).$method(other)
            }
        }
    )+};
}

arithmetic!(Add add, Sub sub, Mul mul, Div div);
