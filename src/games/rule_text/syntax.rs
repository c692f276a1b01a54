//! A rule as a tree, and its tidy text, which reads back as the same tree.

use std::fmt::{self, Display};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;

/// A whole rule.
#[derive(Debug, Default)]
pub(super) struct Rule {
    /// The choices of each clause `pattern -> choice | choice`.
    pub clauses: Vec<Vec<Arc<Choice>>>,
    /// Whether the patterns are in brackets, so that each stands for the whole position in order.
    pub is_ordered: bool,
    /// The most heaps in a pattern.
    pub heap_count: usize,
    /// The first fault that a position of the game has shown, such as a division by zero.
    pub fault: OnceLock<String>,
}

/// The sizes that a move leaves, with the loops and tests that follow them.
#[derive(Debug)]
pub(super) struct Choice {
    /// The pattern of its clause: a name or a number for each heap.
    pub pattern: Vec<Expression>,
    pub results: Vec<Expression>,
    pub qualifiers: Vec<Qualifier>,
    /// About how many simple operations it takes to work out one result.
    pub cost: u64,
}

#[derive(Debug)]
pub(super) enum Qualifier {
    /// `for name in first..last`, where the range holds both its ends.
    For { name: Name, first: Expression, last: Expression },
    /// `if test`.
    If(Expression),
}

#[derive(Clone, Debug)]
pub(super) enum Expression {
    Number(i128),
    Name(Name),
    /// An operator or a function with its operands. It is folded over more than two.
    Apply(Operator, Vec<Expression>),
    /// A chain such as `a < b <= c`, which has one more operand than it has operators.
    Compare(Vec<Operator>, Vec<Expression>),
}

#[derive(Clone, Debug)]
pub(super) struct Name {
    pub text: String,
    /// Its place among the variables: first the heaps of the pattern, and then the loops.
    pub index: usize,
    /// The number of bytes from here to the end of the rule, for a message to point at it.
    pub from_end: usize,
}

/// The operators and functions. Each displays as it is spelt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Operator {
    Or,
    And,
    Not,
    #[strum(serialize = "==")]
    Equal,
    #[strum(serialize = "!=")]
    Unequal,
    #[strum(serialize = "<=")]
    AtMost,
    #[strum(serialize = ">=")]
    AtLeast,
    #[strum(serialize = "<")]
    Less,
    #[strum(serialize = ">")]
    Greater,
    #[strum(serialize = "+")]
    Add,
    #[strum(serialize = "-")]
    Subtract,
    #[strum(serialize = "**")]
    Power,
    #[strum(serialize = "*")]
    Multiply,
    #[strum(serialize = "//")]
    Divide,
    #[strum(serialize = "%")]
    Remainder,
    #[strum(serialize = "-")]
    Negate,
    Min,
    Max,
    Abs,
    Gcd,
    Isqrt,
    Prime,
    Xor,
    BitAnd,
    BitOr,
}

/// How tightly an operator binds, from the loosest, as in Python.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
    Power,
    /// A call of a function, a number or a name.
    Atom,
}

impl Operator {
    pub fn spelling(self) -> &'static str {
        self.into()
    }

    /// Its own precedence, and the least that its last operand may have without brackets.
    pub fn precedences(self) -> (Precedence, Precedence) {
        match self {
            Self::Or => (Precedence::Or, Precedence::And),
            Self::And => (Precedence::And, Precedence::Not),
            Self::Not => (Precedence::Not, Precedence::Not),
            Self::Equal
            | Self::Unequal
            | Self::AtMost
            | Self::AtLeast
            | Self::Less
            | Self::Greater => (Precedence::Comparison, Precedence::Sum),
            Self::Add | Self::Subtract => (Precedence::Sum, Precedence::Product),
            Self::Multiply | Self::Divide | Self::Remainder => {
                (Precedence::Product, Precedence::Sign)
            }
            Self::Negate => (Precedence::Sign, Precedence::Sign),
            Self::Power => (Precedence::Power, Precedence::Sign),
            _ => (Precedence::Atom, Precedence::Or),
        }
    }

    pub fn is_function(self) -> bool {
        self.precedences().0 == Precedence::Atom
    }

    pub fn is_unary(self) -> bool {
        matches!(self, Self::Not | Self::Negate | Self::Abs | Self::Isqrt | Self::Prime)
    }
}

impl Rule {
    pub fn has_independent_heaps(&self) -> bool {
        !self.is_ordered && self.heap_count == 1
    }

    pub fn choices(&self) -> impl Iterator<Item = &Arc<Choice>> {
        self.clauses.iter().flatten()
    }
}

impl Choice {
    pub fn new(
        pattern: Vec<Expression>,
        results: Vec<Expression>,
        qualifiers: Vec<Qualifier>,
    ) -> Self {
        let of_qualifier = |qualifier: &Qualifier| match qualifier {
            Qualifier::For { first, last, .. } => first.cost() + last.cost(),
            Qualifier::If(test) => test.cost(),
        };
        let costs = results.iter().map(Expression::cost).chain(qualifiers.iter().map(of_qualifier));
        Self { cost: costs.sum(), pattern, results, qualifiers }
    }
}

impl Expression {
    pub fn operands(&self) -> &[Self] {
        match self {
            Self::Number(_) | Self::Name(_) => &[],
            Self::Apply(_, operands) | Self::Compare(_, operands) => operands,
        }
    }

    /// Whether the variable at `index` occurs in it.
    pub fn uses(&self, index: usize) -> bool {
        matches!(self, Self::Name(name) if name.index == index)
            || self.operands().iter().any(|operand| operand.uses(index))
    }

    fn cost(&self) -> u64 {
        let own = match self {
            Self::Apply(Operator::Gcd | Operator::Prime, operands) => 10 * operands.len() as u64,
            _ => 1,
        };
        own + self.operands().iter().map(Self::cost).sum::<u64>()
    }

    fn precedence(&self) -> Precedence {
        match self {
            Self::Number(_) | Self::Name(_) => Precedence::Atom,
            Self::Apply(operator, _) => operator.precedences().0,
            Self::Compare(..) => Precedence::Comparison,
        }
    }

    /// Its text where at least the precedence `least` is needed.
    fn as_operand(&self, least: Precedence) -> String {
        if self.precedence() < least { format!("({self})") } else { self.to_string() }
    }

    /// Whether there are spaces round its operator. A sum has them if a term does, since
    /// `a+b % 3` would mislead.
    fn is_spaced(&self) -> bool {
        match self {
            Self::Apply(Operator::Or | Operator::And | Operator::Remainder, _) => true,
            Self::Apply(
                Operator::Add | Operator::Subtract | Operator::Multiply | Operator::Divide,
                operands,
            ) => {
                let is_bare = |operand: &&Self| operand.precedence() >= self.precedence();
                operands.iter().filter(is_bare).any(Self::is_spaced)
            }
            _ => false,
        }
    }
}

impl Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heaps = |sizes: &[Expression]| {
            let list = sizes.iter().map(|size| size.as_operand(Precedence::And)).join(", ");
            if self.is_ordered { format!("({list})") } else { list }
        };
        let choice = |it: &Arc<Choice>| heaps(&it.results) + &it.qualifiers.iter().join("");
        let clause = |choices: &Vec<Arc<Choice>>| {
            format!("{} -> {}", heaps(&choices[0].pattern), choices.iter().map(choice).join(" | "))
        };
        f.write_str(&self.clauses.iter().map(clause).join("; "))
    }
}

impl Display for Qualifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::For { name, first, last } => write!(f, " for {} in {first}..{last}", name.text),
            Self::If(test) => write!(f, " if {test}"),
        }
    }
}

impl Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Name(name) => f.write_str(&name.text),
            Self::Compare(operators, operands) => {
                f.write_str(&operands[0].as_operand(Precedence::Sum))?;
                operators.iter().zip(&operands[1..]).try_for_each(|(operator, operand)| {
                    write!(f, " {} {}", operator.spelling(), operand.as_operand(Precedence::Sum))
                })
            }
            Self::Apply(operator, operands) => {
                let (spelling, (own, of_last)) = (operator.spelling(), operator.precedences());
                if operator.is_function() {
                    return write!(f, "{spelling}({})", operands.iter().format(", "));
                }
                let last = operands[operands.len() - 1].as_operand(of_last);
                let first = |least| operands[0].as_operand(least);
                match operator {
                    Operator::Not => write!(f, "not {last}"),
                    Operator::Negate => write!(f, "-{last}"),
                    Operator::Power => write!(f, "{}**{last}", first(Precedence::Atom)),
                    _ if self.is_spaced() => write!(f, "{} {spelling} {last}", first(own)),
                    _ => write!(f, "{}{spelling}{last}", first(own)),
                }
            }
        }
    }
}
