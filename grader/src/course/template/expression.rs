//! The test of an author's own tag, such as `year % 4 == 0 && name.length > 2`.

use quote::ToTokens;
use syn::{BinOp, Expr, Lit, Member, UnOp};

use super::kind::{Field, Kind};
use super::number::{self, Number, ONE};
use crate::model::Value;
use crate::util::error::did_you_mean;

/// Its parts have been checked to fit together. What is true is 1, and what is false 0.
#[derive(Debug, Clone)]
pub enum Expression {
    Constant(Value),
    /// By its place among the fields.
    Value(usize),
    /// The same for a choice among numbers, which is drawn as a text.
    Chosen(usize),
    Length(usize),
    Pair(Box<[Expression; 2]>, Operation),
    /// The second counts only if the first is not this: 0 for `&&`, and 1 for `||`.
    Unless(Box<[Expression; 2]>, Number),
}

/// None where there is no result, as after a division by 0.
type Operation = fn(&Value, &Value) -> Option<Number>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Type {
    Number,
    Text,
    Truth,
}

impl Expression {
    pub fn parse(text: &str, fields: &[Field]) -> Result<Self, String> {
        let parsed = syn::parse_str(text).map_err(|_| {
            "needs a test such as \"n % 2 == 0 && n > 9\", with double quotes round a text"
                .to_owned()
        })?;
        match check(&parsed, fields)? {
            (expression, Type::Truth) => Ok(expression),
            _ => Err("needs a test that is true or false, such as \"n > 9\"".to_owned()),
        }
    }

    pub fn holds(&self, values: &[Value]) -> bool {
        self.value(values) == Some(Value::Number(1))
    }

    fn value(&self, values: &[Value]) -> Option<Value> {
        Some(Value::Number(match self {
            Self::Constant(value) => return Some(value.clone()),
            Self::Value(place) => return Some(values[*place].clone()),
            Self::Chosen(place) => number::parse(values[*place].text())?,
            Self::Length(place) => number::from_count(values[*place].length()),
            Self::Pair(parts, operation) => {
                operation(&parts[0].value(values)?, &parts[1].value(values)?)?
            }
            Self::Unless(parts, decisive) => match parts[0].value(values)?.number() {
                first if first == *decisive => first,
                _ => parts[1].value(values)?.number(),
            },
        }))
    }
}

fn check(parsed: &Expr, fields: &[Field]) -> Result<(Expression, Type), String> {
    let unfit = || format!("cannot work out `{}`", parsed.to_token_stream());
    let number = |digits| number::parse(digits).map(Value::Number).ok_or_else(unfit);
    let pair = |left, right, operation| Expression::Pair([left, right].into(), operation);
    let zero = Expression::Constant(Value::Number(0));
    Ok(match parsed {
        Expr::Paren(inner) => check(&inner.expr, fields)?,
        Expr::Lit(literal) => match &literal.lit {
            Lit::Int(own) => (
                Expression::Constant(number(own.base10_digits())?),
                Type::Number,
            ),
            Lit::Float(own) => (
                Expression::Constant(number(own.base10_digits())?),
                Type::Number,
            ),
            Lit::Str(own) => (Expression::Constant(Value::Text(own.value())), Type::Text),
            Lit::Char(own) => (
                Expression::Constant(Value::Text(own.value().into())),
                Type::Text,
            ),
            _ => return Err(unfit()),
        },
        Expr::Path(_) => match field(parsed, fields)? {
            (place, Kind::Number(_)) => (Expression::Value(place), Type::Number),
            (place, Kind::OneOf(options))
                if options.iter().all(|one| number::parse(one).is_some()) =>
            {
                (Expression::Chosen(place), Type::Number)
            }
            (place, Kind::OneOf(_) | Kind::Text(_)) => (Expression::Value(place), Type::Text),
            _ => return Err(unfit() + ", which is a list; its `.length` will do"),
        },
        Expr::Field(part) if matches!(&part.member, Member::Named(name) if name == "length") => {
            match field(&part.base, fields)? {
                (_, Kind::Number(_)) => return Err(unfit()),
                (place, _) => (Expression::Length(place), Type::Number),
            }
        }
        Expr::Unary(unary) => match (unary.op, check(&unary.expr, fields)?) {
            (UnOp::Neg(_), (inner, Type::Number)) => (pair(zero, inner, subtract), Type::Number),
            (UnOp::Not(_), (inner, Type::Truth)) => (pair(zero, inner, equal), Type::Truth),
            _ => return Err(unfit()),
        },
        Expr::Binary(binary) => {
            let (left, right) = (check(&binary.left, fields)?, check(&binary.right, fields)?);
            if let (BinOp::And(_) | BinOp::Or(_), Type::Truth, Type::Truth) =
                (binary.op, left.1, right.1)
            {
                let decisive = matches!(binary.op, BinOp::Or(_)).into();
                return Ok((
                    Expression::Unless([left.0, right.0].into(), decisive),
                    Type::Truth,
                ));
            }
            let found = operation(binary.op, left.1).filter(|_| left.1 == right.1);
            let (operation, result) = found.ok_or_else(unfit)?;
            (pair(left.0, right.0, operation), result)
        }
        _ => return Err(unfit()),
    })
}

fn field<'a>(name: &Expr, fields: &'a [Field]) -> Result<(usize, &'a Kind), String> {
    let name = name.to_token_stream().to_string();
    let place = fields.iter().position(|field| field.name == name);
    place
        .map(|place| (place, &fields[place].kind))
        .ok_or_else(|| {
            let nearest = did_you_mean(&name, fields.iter().map(|field| &*field.name));
            format!("has `{name}`, which is no value of the whole input{nearest}")
        })
}

fn operation(operator: BinOp, operands: Type) -> Option<(Operation, Type)> {
    let truth = |operation: Operation| Some((operation, Type::Truth));
    let number = |operation: Operation| Some((operation, Type::Number));
    match (operator, operands) {
        (BinOp::Eq(_), _) => truth(equal),
        (BinOp::Ne(_), _) => truth(|a, b| Some((a != b).into())),
        (_, Type::Truth) => None,
        (BinOp::Lt(_), _) => truth(|a, b| Some((a < b).into())),
        (BinOp::Le(_), _) => truth(|a, b| Some((a <= b).into())),
        (BinOp::Gt(_), _) => truth(|a, b| Some((a > b).into())),
        (BinOp::Ge(_), _) => truth(|a, b| Some((a >= b).into())),
        (_, Type::Text) => None,
        (BinOp::Add(_), _) => number(|a, b| a.number().checked_add(b.number())),
        (BinOp::Sub(_), _) => number(subtract),
        (BinOp::Mul(_), _) => number(|a, b| Some(a.number().checked_mul(b.number())? / ONE)),
        (BinOp::Div(_), _) => number(|a, b| a.number().checked_div(b.number())?.checked_mul(ONE)),
        (BinOp::Rem(_), _) => number(|a, b| a.number().checked_rem(b.number())),
        _ => None,
    }
}

#[expect(clippy::unnecessary_wraps, reason = "it is an `Operation`")]
fn equal(a: &Value, b: &Value) -> Option<Number> {
    Some((a == b).into())
}

fn subtract(a: &Value, b: &Value) -> Option<Number> {
    a.number().checked_sub(b.number())
}
