//! A condition as a union of polyhedra: alternatives of plain equations, inequalities and congruences.

use itertools::Itertools;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{Atom, Cond, Term, Var};
use crate::game::Int;

/// Above the variables of every reading and the tracks of every automaton.
const FRESH: Var = 1 << 31;

/// The most alternatives that are kept, and that are looked at.
const MOST_POLYHEDRA: usize = 48;
const MOST_BRANCHES: usize = 2048;

/// The largest factor, constant and modulus. The states of an automaton grow with each.
const LARGEST: i64 = 200;

/// Constraints that all hold.
pub(crate) type Polyhedron = Vec<Constraint>;

/// A test of `constant` plus each variable times its factor.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Constraint {
    pub factors: Vec<(Var, i64)>,
    pub constant: i64,
    pub test: Test,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Test {
    Zero,
    NotNegative,
    MultipleOf(i64),
}

impl Constraint {
    pub(crate) fn factor(&self, var: Var) -> i64 {
        self.factors.iter().find(|it| it.0 == var).map_or(0, |it| it.1)
    }
}

impl Test {
    pub(crate) fn passes(self, sum: i64) -> bool {
        match self {
            Self::Zero => sum == 0,
            Self::NotNegative => sum >= 0,
            Self::MultipleOf(modulus) => sum % modulus == 0,
        }
    }
}

/// One alternative, while it is being taken apart.
#[derive(Clone)]
struct Branch {
    open: Vec<Cond>,
    /// Comparisons of terms that hold only variables.
    plain: Vec<Cond>,
    /// Ints of any sign, of which some must exist.
    hidden: Vec<Var>,
}

impl Cond {
    /// The natural values of the other variables at which it holds for some natural values of the `hidden`
    /// ones. It is `None` unless equations fix those, and the alternatives are few and their numbers small.
    pub(crate) fn polyhedra(&self, hidden: &[Var]) -> Option<Vec<Polyhedron>> {
        let natural = hidden.iter().map(|&var| Self::not_negative(Term::var(var)));
        let open = natural.chain([self.clone()]).collect();
        let mut branches = vec![Branch { open, plain: Vec::new(), hidden: hidden.to_vec() }];
        let mut found = Vec::new();
        for fresh in FRESH..FRESH + MOST_BRANCHES {
            let Some(mut branch) = branches.pop() else {
                return (found.len() <= MOST_POLYHEDRA).then_some(found);
            };
            let Some(condition) = branch.open.pop() else {
                found.extend(branch.solved()?.filter(|it| !found.contains(it)));
                continue;
            };
            for ways in branch.ways(condition, fresh)?.into_iter().filter(|it| *it != Self::Const(false)) {
                let mut next = branch.clone();
                next.open.extend(ways.conjuncts().iter().cloned());
                branches.push(next);
            }
        }
        None
    }
}

impl Branch {
    /// Simpler conditions, of which one holds exactly where this does. They may speak of `fresh`.
    fn ways(&mut self, condition: Cond, fresh: Var) -> Option<Vec<Cond>> {
        let negated = |list: &[Cond]| list.iter().map(|each| !each.clone()).collect_vec();
        Some(match &condition {
            Cond::Const(_) | Cond::And(_) => vec![condition],
            Cond::Or(any) => any.to_vec(),
            Cond::Zero(term) => self.compared(term, Cond::zero, fresh)?,
            Cond::NotNegative(term) => self.compared(term, Cond::not_negative, fresh)?,
            Cond::Not(inner) => match &**inner {
                Cond::Zero(term) => [&**term, &-&**term].map(|it| Cond::not_negative(it + -1)).into(),
                Cond::And(all) => negated(all),
                Cond::Or(any) => vec![Cond::all(negated(any))],
                _ => return None,
            },
            Cond::Exists(_) | Cond::Is(..) => return None,
        })
    }

    /// Replaces the first atom that is no variable, case by case.
    fn compared(&mut self, term: &Term, test: fn(Term) -> Cond, fresh: Var) -> Option<Vec<Cond>> {
        let Some((atom, _)) = term.parts().iter().find(|part| !matches!(part.0, Atom::Var(_))) else {
            self.plain.push(test(term.clone()));
            return Some(vec![Cond::Const(true)]);
        };
        let case = |when: Cond, value: &Term| Cond::all([when, test(term.replace(atom, value))]);
        let either = |when: Cond, then, otherwise| vec![case(when.clone(), then), case(!when, otherwise)];
        Some(match atom {
            Atom::Min(pair) => either(Cond::at_most(&pair[0], &pair[1]), &pair[0], &pair[1]),
            Atom::Max(pair) => either(Cond::at_most(&pair[0], &pair[1]), &pair[1], &pair[0]),
            Atom::If(choice) => either(choice.0.clone(), &choice.1, &choice.2),
            Atom::Div(dividend, by) | Atom::Mod(dividend, by) => {
                self.hidden.push(fresh);
                let with = |rest: i64| {
                    let value = if let Atom::Div(..) = atom { Term::var(fresh) } else { rest.into() };
                    case(Cond::equal(dividend, &(&(&Term::var(fresh) * by) + rest)), &value)
                };
                (0..small(by)?).map(with).collect()
            }
            Atom::Var(_) | Atom::Xor(_) | Atom::Grundy(_) => return None,
        })
    }

    /// The constraints without the hidden variables, or `Some(None)` if they plainly cannot hold.
    fn solved(self) -> Option<Option<Polyhedron>> {
        // A congruence has a modulus above 1. That of an equation is 0, and an inequality has none.
        let mut rows: Vec<(Term, Option<Int>)> = Vec::new();
        for condition in &self.plain {
            match condition {
                Cond::Zero(term) => rows.push(((**term).clone(), Some(Int::ZERO))),
                Cond::NotNegative(term) => rows.push(((**term).clone(), None)),
                _ => return None,
            }
        }
        for var in self.hidden {
            let size = |row: &(Term, Option<Int>)| row.0.coefficient(var).abs();
            let equations = rows.iter().enumerate().filter(|it| it.1.1 == Some(Int::ZERO));
            let fixing = equations.filter(|it| !size(it.1).is_zero()).min_by_key(|it| size(it.1));
            let (equation, _) = rows.remove(fixing?.0);
            let equation = &equation * &equation.coefficient(var).signum();
            let factor = equation.coefficient(var);
            for (term, modulus) in rows.iter_mut().filter(|row| row.0.mentions(var)) {
                *term = &(&*term * &factor) - &(&equation * &term.coefficient(var));
                *modulus = modulus.take().map(|modulus| modulus * &factor);
            }
            if !factor.is_one() {
                rows.push((equation.replace(&Atom::Var(var), &Term::default()), Some(factor)));
            }
        }
        let mut constraints = Vec::new();
        for (term, modulus) in rows {
            let constraint = constraint(&term, modulus.as_ref())?;
            let Constraint { factors, constant, test } = &constraint;
            let is_always = *test == Test::NotNegative && *constant >= 0 && factors.iter().all(|it| it.1 > 0);
            let is_never = *test == Test::NotNegative && *constant < 0 && factors.iter().all(|it| it.1 < 0);
            if is_never || (factors.is_empty() && !test.passes(*constant)) {
                return Some(None);
            } else if !is_always && !factors.is_empty() && !constraints.contains(&constraint) {
                constraints.push(constraint);
            }
        }
        Some(Some(constraints))
    }
}

fn small(int: &Int) -> Option<i64> {
    int.to_i64().filter(|int| int.abs() <= LARGEST)
}

fn constraint(term: &Term, modulus: Option<&Int>) -> Option<Constraint> {
    let factor = |(atom, factor): &(Atom, Int)| match atom {
        Atom::Var(var) => Some((*var, small(factor)?)),
        _ => None,
    };
    let test = match modulus {
        None => Test::NotNegative,
        Some(modulus) if modulus.is_zero() => Test::Zero,
        Some(modulus) => Test::MultipleOf(small(modulus)?),
    };
    let factors = term.parts().iter().map(factor).collect::<Option<_>>()?;
    Some(Constraint { factors, constant: small(term.constant())?, test })
}
