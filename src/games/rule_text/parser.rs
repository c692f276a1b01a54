//! Reading the text of a rule. A mistake gets a message with its place, and what to write there.
//!
//! ```text
//! rule   = clause { ";" clause }
//! clause = pattern "->" choice { "|" choice }
//! choice = result { "for" NAME "in" NUMBER ".." NUMBER | "if" TEST }
//! ```

use std::sync::Arc;

use itertools::Itertools;
use nom::bytes::complete::{tag, take_while};
use nom::character::complete::{multispace0, satisfy};
use nom::combinator::{opt, recognize, verify};
use nom::error::{ErrorKind, ParseError};
use nom::multi::{many0, separated_list1};
use nom::sequence::{preceded, terminated};
use nom::{Finish, IResult, Parser};
use strum::IntoEnumIterator;

use super::syntax::{Choice, Expression, Name, Operator, Precedence, Qualifier, Rule};
use crate::text::{InputError, pluralize, quoted};

/// The most characters of a rule. Spaces do not count, so its tidy text is never too long.
const MAX_LENGTH: usize = 20_000;
/// The most brackets or operators inside each other, and the most loops and tests of a choice.
const MAX_NESTING: usize = 64;
/// The most heaps in a pattern.
const MAX_HEAPS: usize = 64;

const KEYWORDS: [&str; 7] = ["for", "in", "if", "else", "and", "or", "not"];

/// Signs that come with text pasted from a paper, and how a rule spells them.
const SIGNS: [(char, &str); 8] = [
    ('→', "->"),
    ('−', "-"),
    ('–', "-"),
    ('×', "*"),
    ('·', "*"),
    ('≤', "<="),
    ('≥', ">="),
    ('≠', "!="),
];

/// What to write in place of the spellings of other languages.
const ADVICE: &[(&str, &str)] = &[
    ("/", "/ has several meanings, so write a//b to round down, or (a+b-1)//b to round up"),
    ("^", "^ has several meanings, so write a**b for a power, or xor(a, b) for the nim-sum"),
    ("=>", "write -> after a pattern, or >= to compare"),
    ("=", "write == to compare"),
    ("&&", "write and"),
    ("&", "write and, or bitand(a, b)"),
    ("||", "write or between tests, and one | between choices"),
    ("!", "write not, or != to compare"),
    ("<<", "write a*2**b"),
    (">>", "write a//2**b"),
    ("mod ", "write a % b"),
    ("xor ", "write xor(a, b)"),
    ("else", "write two choices, as in n-1 if n % 2 == 1 | n-2 if n % 2 == 0"),
    ("or ", "write | between choices, or brackets round a number that has or in it"),
    ("where", "write if before a test"),
    ("floor", "write a//b to round down"),
    ("ceil", "write (a+b-1)//b to round up"),
    (".", "write a range with two dots, as in 1..n"),
    ("range", "write a range with both its ends, as in 1..n"),
    ("[", "write round brackets, a range as 1..n, and a set as choices: n-1 | n-4"),
    ("{", "write round brackets, a range as 1..n, and a set as choices: n-1 | n-4"),
];

/// A place in the text, and what to write there.
struct Mistake {
    from_end: usize,
    advice: String,
}

impl ParseError<&str> for Mistake {
    fn from_error_kind(rest: &str, _: ErrorKind) -> Self {
        Self { from_end: rest.len(), advice: String::new() }
    }

    fn append(_: &str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

type Parsed<'a, T> = IResult<&'a str, T, Mistake>;

fn refuse<T>(from_end: usize, advice: impl Into<String>) -> Result<T, nom::Err<Mistake>> {
    Err(nom::Err::Failure(Mistake { from_end, advice: advice.into() }))
}

/// Refuses `rest`, where `wanted` should have come.
fn expected<'a, T>(rest: &'a str, wanted: &str) -> Parsed<'a, T> {
    match ADVICE.iter().find(|(spelling, _)| rest.starts_with(spelling)) {
        Some(&(_, advice)) => refuse(rest.len(), advice),
        None => refuse(rest.len(), format!("write {wanted}")),
    }
}

/// Whether text is meant for a rule, and not for the name of a game.
pub(crate) fn is_rule(text: &str) -> bool {
    text.contains("->") || text.contains('→')
}

/// Reads a rule. The error says where the mistake is.
pub(super) fn read_rule(text: &str) -> Result<Rule, InputError> {
    read(text, rule)
}

/// Reads `pattern -> expression`, where the pattern has only names.
pub(super) fn read_function(text: &str) -> Result<(Vec<Expression>, Expression), InputError> {
    if !is_rule(text) {
        return Err(InputError("name the heaps first, as in (a, b) -> a == b".to_owned()));
    }
    read(text, |start| {
        let (rest, (pattern, _)) = terminated(pattern, required("->")).parse(start)?;
        if pattern.iter().any(|heap| matches!(heap, Expression::Number(_))) {
            return refuse(start.len(), "write a name for each heap, as in (a, b) -> a == b");
        }
        let (rest, mut body) = expression(rest, Precedence::Or, 0)?;
        if !rest.is_empty() {
            return expected(rest, "an operator, or nothing more");
        }
        resolve(&mut body, &names_of(&pattern)?)?;
        Ok((rest, (pattern, body)))
    })
}

fn read<T>(text: &str, parser: impl Fn(&str) -> Parsed<T>) -> Result<T, InputError> {
    let text = text.trim().replace(char::is_whitespace, " ").to_lowercase();
    let text = SIGNS.iter().fold(text, |text, &(sign, spelling)| text.replace(sign, spelling));
    if text.chars().filter(|c| !c.is_whitespace()).nth(MAX_LENGTH).is_some() {
        let refusal = format!("it has more than {MAX_LENGTH} characters, not counting spaces");
        return Err(InputError(refusal));
    }
    let (_, read) = parser(&text).finish().map_err(|Mistake { from_end, advice }| {
        InputError(match text.split_at(text.len() - from_end) {
            (_, "") => format!("at its end, {advice}"),
            (before, rest) => {
                format!("at column {}, {}: {advice}", before.chars().count() + 1, quoted(rest))
            }
        })
    })?;
    Ok(read)
}

/// A run of letters and digits, and the spaces after it.
fn word(text: &str) -> Parsed<'_, &str> {
    let is_inner = |c: char| c.is_alphanumeric() || c == '_';
    terminated(recognize((satisfy(is_inner), take_while(is_inner))), multispace0).parse(text)
}

/// A keyword or a sign, and the spaces after it.
fn token<'a>(spelling: &'static str) -> impl Fn(&'a str) -> Parsed<'a, &'a str> {
    move |text| {
        if spelling.starts_with(char::is_alphabetic) {
            verify(word, |word: &str| word == spelling).parse(text)
        } else {
            terminated(tag(spelling), multispace0).parse(text)
        }
    }
}

fn required<'a>(spelling: &'static str) -> impl Fn(&'a str) -> Parsed<'a, &'a str> {
    move |text| token(spelling)(text).or_else(|_| expected(text, &format!("'{spelling}'")))
}

fn rule(start: &str) -> Parsed<'_, Rule> {
    let mut rule = Rule { is_ordered: start.starts_with('('), ..Rule::default() };
    let (mut rest, mut first_split) = (start, None);
    while rule.clauses.is_empty() || !rest.is_empty() {
        let (after, (pattern, is_ordered)) = terminated(pattern, required("->")).parse(rest)?;
        let differs = rule.heap_count > 0 && rule.heap_count != pattern.len();
        if is_ordered != rule.is_ordered || is_ordered && differs {
            let advice = "a pattern in brackets is the whole position, so write every pattern in \
                          brackets and with the same number of heaps, or none";
            return refuse(rest.len(), advice);
        }
        let one_choice = |text| {
            let (rest, choice) = choice(text, &pattern, is_ordered)?;
            if choice.results.len() > pattern.len() {
                first_split.get_or_insert(text.len());
            }
            Ok((rest, choice.into()))
        };
        let (after, choices) = separated_list1(bar, one_choice).parse(after)?;
        check_for_divides(&choices)?;
        rule.clauses.push(choices);
        rule.heap_count = rule.heap_count.max(pattern.len());
        rest = match opt(token(";")).parse(after)? {
            (rest, Some(_)) => rest,
            ("", None) => "",
            _ if after.starts_with("->") => return expected(after, "; before each new pattern"),
            _ => return expected(after, "an operator such as *, or else for, if, | or ;"),
        };
    }
    match first_split.filter(|_| !rule.has_independent_heaps()) {
        Some(place) => refuse(place, "a heap can split only if every pattern is one heap"),
        None => Ok((rest, rule)),
    }
}

/// Refuses `if k | n`, by which a paper means that k divides n. Here it would be the test `k`, and
/// then a choice `n` that is never a move.
fn check_for_divides(choices: &[Arc<Choice>]) -> Result<(), nom::Err<Mistake>> {
    for pair in choices.windows(2) {
        if let Some(Qualifier::If(test)) = pair[0].qualifiers.last()
            && let ([Expression::Name(name)], []) = (&pair[1].results[..], &pair[1].qualifiers[..])
            && test.operands().is_empty()
        {
            let advice = format!("| stands between choices, so write {} % {test} == 0", name.text);
            return refuse(name.from_end, advice);
        }
    }
    Ok(())
}

fn bar(text: &str) -> Parsed<'_, &str> {
    if text.starts_with("||") { expected(text, "|") } else { token("|")(text) }
}

/// The heaps of a pattern, and whether they are in brackets.
fn pattern(text: &str) -> Parsed<'_, (Vec<Expression>, bool)> {
    let heap = |text| number_or_name(text, "a name or a number for a heap, as in n -> n-1");
    let (rest, bracket) = opt(token("(")).parse(text)?;
    let (rest, heaps) = separated_list1(token(","), heap).parse(rest)?;
    if heaps.len() > MAX_HEAPS {
        return refuse(text.len(), format!("a pattern has at most {MAX_HEAPS} heaps"));
    }
    let rest = if bracket.is_some() { required(")")(rest)?.0 } else { rest };
    Ok((rest, (heaps, bracket.is_some())))
}

fn choice<'a>(text: &'a str, pattern: &[Expression], is_ordered: bool) -> Parsed<'a, Choice> {
    let (rest, mut results) = if is_ordered {
        let Ok((inside, _)) = token("(")(text) else {
            return expected(text, "the new position in brackets, as the pattern is");
        };
        terminated(|text| expressions(text, 0), required(")")).parse(inside)?
    } else {
        // `n-1 or n-2` reads as two choices, so here an `or` needs brackets.
        separated_list1(token(","), |text| expression(text, Precedence::And, 0)).parse(text)?
    };
    if pattern.len() == 1 && !is_ordered {
        if results.len() > 3 {
            return refuse(text.len(), "a heap splits into at most three parts");
        }
    } else if results.len() != pattern.len() {
        let sizes = pluralize(pattern.len() as u64, "size");
        return refuse(text.len(), format!("write {sizes}, one for each heap of the pattern"));
    }
    let (rest, mut qualifiers) = many0(qualifier).parse(rest)?;
    if qualifiers.len() > MAX_NESTING {
        return refuse(text.len(), format!("a choice has at most {MAX_NESTING} loops and tests"));
    }
    let mut names = names_of(pattern)?;
    for qualifier in &mut qualifiers {
        match qualifier {
            Qualifier::If(test) => resolve(test, &names)?,
            Qualifier::For { name, first, last } => {
                resolve(first, &names)?;
                resolve(last, &names)?;
                name.index = names.len();
                declare(name, &mut names)?;
            }
        }
    }
    results.iter_mut().try_for_each(|result| resolve(result, &names))?;
    Ok((rest, Choice::new(pattern.to_vec(), results, qualifiers)))
}

fn qualifier(text: &str) -> Parsed<'_, Qualifier> {
    let whole = |text| expression(text, Precedence::Or, 0);
    if let (rest, Some(test)) = opt(preceded(token("if"), whole)).parse(text)? {
        return Ok((rest, Qualifier::If(test)));
    }
    let (text, _) = token("for")(text)?;
    let wanted = "a name for the loop, as in for k in 1..n";
    let (rest, Expression::Name(name)) = number_or_name(text, wanted)? else {
        return expected(text, wanted);
    };
    let range = "a range as in 1..n, and a set as choices: n-1 | n-4";
    let dots = (|text| token("..")(text).or_else(|_| expected(text, range)), opt(token("=")));
    let (rest, (_, first, _, last)) = (required("in"), whole, dots, whole).parse(rest)?;
    Ok((rest, Qualifier::For { name, first, last }))
}

fn expressions(text: &str, depth: usize) -> Parsed<'_, Vec<Expression>> {
    separated_list1(token(","), |text| expression(text, Precedence::Or, depth)).parse(text)
}

/// An expression whose operators have at least the precedence `least`, inside `depth` others.
fn expression(text: &str, least: Precedence, depth: usize) -> Parsed<'_, Expression> {
    // In tidy text an operand is one level deeper, and its brackets are one more.
    if depth > 2 * MAX_NESTING {
        return too_deep(text.len());
    }
    let (mut rest, mut left) = operand(text, least, depth)?;
    let mut is_chain = false;
    while height(&left) <= MAX_NESTING {
        let Some((after, operator)) = infix(rest).filter(|(_, it)| it.precedences().0 >= least)
        else {
            return Ok((rest, left));
        };
        let (own, of_right) = operator.precedences();
        let (after, right) = expression(after, of_right, depth + 1)?;
        left = match left {
            Expression::Compare(mut operators, mut operands)
                if is_chain && own == Precedence::Comparison =>
            {
                operators.push(operator);
                operands.push(right);
                Expression::Compare(operators, operands)
            }
            _ if own == Precedence::Comparison => {
                Expression::Compare(vec![operator], vec![left, right])
            }
            _ => Expression::Apply(operator, vec![left, right]),
        };
        (rest, is_chain) = (after, own == Precedence::Comparison);
    }
    too_deep(text.len())
}

fn height(expression: &Expression) -> usize {
    expression.operands().iter().map(|operand| 1 + height(operand)).max().unwrap_or(0)
}

fn too_deep<T>(from_end: usize) -> Result<T, nom::Err<Mistake>> {
    refuse(from_end, format!("write at most {MAX_NESTING} brackets or operators inside each other"))
}

/// The operator between two operands that `text` starts with.
fn infix(text: &str) -> Option<(&str, Operator)> {
    if ["->", "<<", ">>"].iter().any(|other| text.starts_with(other)) {
        return None;
    }
    Operator::iter()
        .filter(|operator| !operator.is_function() && !operator.is_unary())
        .find_map(|operator| Some((token(operator.spelling())(text).ok()?.0, operator)))
}

fn operand(text: &str, least: Precedence, depth: usize) -> Parsed<'_, Expression> {
    for operator in [Operator::Not, Operator::Negate] {
        let (own, of_operand) = operator.precedences();
        if let Some((rest, _)) = token(operator.spelling())(text).ok().filter(|_| own >= least) {
            let (rest, operand) = expression(rest, of_operand, depth + 1)?;
            return Ok((rest, Expression::Apply(operator, vec![operand])));
        }
    }
    if let Ok((rest, _)) = token("+")(text) {
        return expression(rest, Precedence::Sign, depth + 1);
    }
    if let Ok((rest, _)) = token("(")(text) {
        let (rest, inside) = expression(rest, Precedence::Or, depth + 1)?;
        if rest.starts_with(',') {
            return refuse(
                text.len(),
                "write brackets round the heaps on both sides of ->, or on neither",
            );
        }
        return Ok((required(")")(rest)?.0, inside));
    }
    match terminated(word, token("(")).parse(text) {
        Ok((rest, name))
            if !name.starts_with(|c: char| c.is_ascii_digit()) && !KEYWORDS.contains(&name) =>
        {
            call(text, name, rest, depth)
        }
        _ => number_or_name(text, "a number, a name or a bracket"),
    }
}

/// A call of the function `name`, which `text` starts with.
fn call<'a>(text: &'a str, name: &str, arguments: &'a str, depth: usize) -> Parsed<'a, Expression> {
    let functions = || Operator::iter().filter(|operator| operator.is_function());
    let Some(function) = functions().find(|function| function.spelling() == name) else {
        let names = functions().map(Operator::spelling).join(", ");
        return expected(text, &format!("* to multiply, or one of the functions {names}"));
    };
    let (rest, operands) =
        terminated(|text| expressions(text, depth + 1), required(")")).parse(arguments)?;
    if function.is_unary() != (operands.len() == 1) {
        let wanted = if function.is_unary() { "one number" } else { "two numbers or more" };
        return refuse(text.len(), format!("give {name} {wanted}"));
    }
    Ok((rest, Expression::Apply(function, operands)))
}

fn number_or_name<'a>(text: &'a str, wanted: &str) -> Parsed<'a, Expression> {
    let Ok((rest, word)) = verify(word, |word: &str| !KEYWORDS.contains(&word)).parse(text) else {
        return expected(text, wanted);
    };
    if !word.starts_with(|c: char| c.is_ascii_digit()) {
        let name = Name { text: word.to_owned(), index: 0, from_end: text.len() };
        return Ok((rest, Expression::Name(name)));
    }
    if word.contains(char::is_alphabetic) {
        return refuse(text.len(), "write * to multiply, as in 2*k, and a space before a keyword");
    }
    match word.replace('_', "").parse() {
        Ok(number) if !rest.starts_with('.') || rest.starts_with("..") => {
            Ok((rest, Expression::Number(number)))
        }
        _ => refuse(text.len(), "write a whole number below 2**127"),
    }
}

/// The variables that a pattern gives. A heap that is a number has a place, but no name.
fn names_of(pattern: &[Expression]) -> Result<Vec<String>, nom::Err<Mistake>> {
    let mut names = Vec::new();
    for heap in pattern {
        match heap {
            Expression::Name(name) => declare(name, &mut names)?,
            _ => names.push(String::new()),
        }
    }
    Ok(names)
}

fn declare(name: &Name, names: &mut Vec<String>) -> Result<(), nom::Err<Mistake>> {
    if names.contains(&name.text) {
        let advice = "this name is in use, whatever its letter case, so choose another; \
                      for equal heaps write if a == b";
        return refuse(name.from_end, advice);
    }
    names.push(name.text.clone());
    Ok(())
}

/// Gives each name in `expression` its place among `names`.
fn resolve(expression: &mut Expression, names: &[String]) -> Result<(), nom::Err<Mistake>> {
    match expression {
        Expression::Number(_) => Ok(()),
        Expression::Name(name) => {
            let Some(index) = names.iter().position(|known| *known == name.text) else {
                let advice = format!(
                    "{} is not known here, so name it in the pattern, or give it a range with for ... in 1..3",
                    quoted(&name.text)
                );
                return refuse(name.from_end, advice);
            };
            name.index = index;
            Ok(())
        }
        Expression::Apply(_, operands) | Expression::Compare(_, operands) => {
            operands.iter_mut().try_for_each(|operand| resolve(operand, names))
        }
    }
}
