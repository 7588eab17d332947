//! Sets of integer points that linear inequalities describe.

use std::cell::Cell;

use itertools::Itertools;
use num_traits::{One, Signed, Zero};

use crate::game::{Int, deeper};
use crate::linear::{Atom, Cond, Loop, Term, Var};

/// A condition is refused if it falls into more cases than this.
const MOST_CASES: usize = 512;

/// An elimination that would make more inequalities than this drops them.
const MOST_BOUNDS: usize = 256;

/// The work that is left for splitting conditions into cases, of which there can be exponentially many.
pub(super) struct Effort(Cell<usize>);

impl Effort {
    /// Well under a second's worth. It is counted and not timed, so that every run takes the same route.
    pub(super) fn new() -> Self {
        Self(Cell::new(500_000))
    }

    pub(super) fn is_spent(&self) -> bool {
        self.0.get() == 0
    }

    /// Pays for one look at a region, which combines its bounds in pairs.
    fn spend(&self, region: &Region) -> Option<()> {
        self.0.update(|left| left.saturating_sub((region.bounds.len() + 1).pow(2)));
        (!self.is_spent()).then_some(())
    }
}

/// The points at which some terms are all at least zero. The terms have no atoms but variables.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Region {
    /// Ascending, so that of two terms that differ in the constant only the stricter is kept.
    bounds: Vec<Term>,
    is_void: bool,
}

/// The first atom of a term that is no variable.
pub(super) fn operation(term: &Term) -> Option<&(Atom, Int)> {
    term.parts().iter().find(|(atom, _)| !matches!(atom, Atom::Var(_)))
}

/// The two terms that an atom chooses between, after the condition under which it takes the first.
pub(super) fn alternatives(atom: &Atom) -> Option<(Cond, &Term, &Term)> {
    match atom {
        Atom::Min(pair) => Some((Cond::at_most(&pair[0], &pair[1]), &pair[0], &pair[1])),
        Atom::Max(pair) => Some((Cond::at_most(&pair[1], &pair[0]), &pair[0], &pair[1])),
        Atom::If(choice) => Some((choice.0.clone(), &choice.1, &choice.2)),
        _ => None,
    }
}

/// Whether a loop with a step of 1 or -1 has a round for the value of its variable.
pub(super) fn in_loop(each: &Loop) -> Cond {
    let value = Term::var(each.var);
    Cond::all([Cond::not_negative(&(&value - &each.start) * &each.step), each.reaches(&value)])
}

impl Region {
    pub(super) fn bounds(&self) -> &[Term] {
        &self.bounds
    }

    /// The part where a term without operations is at least zero.
    pub(super) fn and(mut self, term: Term) -> Self {
        match Cond::not_negative(term) {
            Cond::NotNegative(term) => {
                self.bounds.insert(self.bounds.partition_point(|other| *other < *term), (*term).clone());
                self.bounds.dedup_by(|looser, stricter| looser.parts() == stricter.parts());
            }
            holds => self.is_void |= holds == Cond::Const(false),
        }
        self
    }

    pub(super) fn and_zero(self, term: Term) -> Self {
        self.and(-&term).and(term)
    }

    fn of(bounds: impl IntoIterator<Item = Term>, is_void: bool) -> Self {
        bounds.into_iter().fold(Self { bounds: Vec::new(), is_void }, Self::and)
    }

    pub(super) fn substitute(&self, var: Var, value: &Term) -> Self {
        let with = [(var, value.clone())];
        Self::of(self.bounds.iter().map(|bound| bound.substitute(&with)), self.is_void)
    }

    /// Regions that together make the part where a condition holds. They may overlap.
    /// `None` if the condition needs more than inequalities, or more effort than is left.
    pub(super) fn cases(&self, condition: &Cond, effort: &Effort) -> Option<Vec<Self>> {
        let cases = deeper(|| match condition {
            Cond::Const(holds) => Some(holds.then(|| self.clone()).into_iter().collect()),
            Cond::NotNegative(term) if operation(term).is_none() => {
                effort.spend(self)?;
                Some(
                    Some(self.clone().and((**term).clone()))
                        .into_iter()
                        .filter(Self::may_have_points)
                        .collect(),
                )
            }
            Cond::And(all) => all.iter().try_fold(vec![self.clone()], |cases, condition| {
                let finer: Vec<_> =
                    cases.iter().map(|case| case.cases(condition, effort)).collect::<Option<_>>()?;
                Some(finer.concat()).filter(|cases| cases.len() <= MOST_CASES)
            }),
            Cond::Or(any) => {
                Some(any.iter().map(|each| self.cases(each, effort)).collect::<Option<Vec<_>>>()?.concat())
            }
            other => self.cases(&simpler(other, effort)?, effort),
        })?;
        (cases.len() <= MOST_CASES).then(|| cases.into_iter().sorted().dedup().collect())
    }

    /// Whether a condition is sure to hold nowhere here.
    pub(super) fn excludes(&self, condition: &Cond, effort: &Effort) -> bool {
        self.cases(condition, effort).is_some_and(|cases| cases.is_empty())
    }

    /// The values of the other variables for which `var` has a value, and whether that is exact.
    /// If it is not, the region is too large.
    fn shadow(&self, var: Var) -> (Self, bool) {
        let slope = |bound: &Term| bound.coefficient(var);
        let is_equation = |bound: &&Term| slope(bound).is_one() && self.bounds.contains(&-*bound);
        if let Some(equation) = self.bounds.iter().find(is_equation) {
            return (self.substitute(var, &(&Term::var(var) - equation)), true);
        }
        let lower = self.bounds.iter().filter(|bound| slope(bound).is_positive()).collect_vec();
        let upper = self.bounds.iter().filter(|bound| slope(bound).is_negative()).collect_vec();
        let mut shadow =
            Self::of(self.bounds.iter().filter(|bound| slope(bound).is_zero()).cloned(), self.is_void);
        if lower.len() * upper.len() > MOST_BOUNDS {
            return (shadow, false);
        }
        let mut is_exact = true;
        for (lower, upper) in lower.into_iter().cartesian_product(upper) {
            let (rise, fall) = (slope(lower), -slope(upper));
            is_exact &= rise.is_one() || fall.is_one();
            shadow = shadow.and(&(lower * &fall) + &(upper * &rise));
        }
        (shadow, is_exact)
    }

    /// Exactly the values of the other variables for which these have values.
    pub(super) fn without(&self, vars: impl IntoIterator<Item = Var>) -> Option<Self> {
        vars.into_iter().try_fold(self.clone(), |region, var| {
            let (shadow, is_exact) = region.shadow(var);
            is_exact.then_some(shadow)
        })
    }

    /// A region that holds the values of all variables but those that `drops` picks.
    fn around(&self, drops: impl Fn(Var) -> bool) -> Self {
        let atoms = self.bounds.iter().flat_map(Term::parts);
        let vars = atoms.filter_map(|(atom, _)| if let Atom::Var(var) = atom { Some(*var) } else { None });
        vars.filter(|&var| drops(var)).unique().fold(self.clone(), |region, var| region.shadow(var).0)
    }

    /// False only if it is surely empty.
    pub(super) fn may_have_points(&self) -> bool {
        !self.around(|_| true).is_void
    }

    /// Bounds that a variable keeps within. They are exact if it is the only variable.
    pub(super) fn extent(&self, var: Var) -> (Option<Int>, Option<Int>) {
        let line = self.around(|other| other != var);
        if line.is_void {
            return (Some(Int::one()), Some(Int::ZERO));
        }
        // Bounds have no common factor, so the slopes are 1 and -1.
        let with_slope = |slope: i32| line.bounds.iter().find(|bound| bound.coefficient(var) == slope.into());
        (with_slope(1).map(|bound| -bound.constant()), with_slope(-1).map(|bound| bound.constant().clone()))
    }

    /// The same points, without bounds that follow from the others.
    pub(super) fn simplified(mut self) -> Self {
        let order = self.bounds.iter().cloned().sorted_by_key(|bound| std::cmp::Reverse(weight(bound)));
        for bound in order {
            let others = Self::of(self.bounds.iter().filter(|other| **other != bound).cloned(), self.is_void);
            if !others.clone().and(&-&bound + -1).may_have_points() {
                self = others;
            }
        }
        self
    }

    fn condition(&self) -> Cond {
        Cond::all(self.bounds.iter().cloned().map(Cond::not_negative).chain([Cond::Const(!self.is_void)]))
    }
}

/// Where either of two bounds follows from the other, the heavier is the one to drop.
fn weight(bound: &Term) -> Int {
    bound.parts().iter().map(|(_, coefficient)| coefficient.abs()).sum()
}

/// The same condition, one step closer to `and` and `or` of plain inequalities.
fn simpler(condition: &Cond, effort: &Effort) -> Option<Cond> {
    let not = |condition: &Cond| !condition.clone();
    Some(match condition {
        Cond::Zero(term) => Cond::all([Cond::not_negative((**term).clone()), Cond::not_negative(-&**term)]),
        Cond::NotNegative(term) => without_operation(term)?,
        Cond::Not(inner) => match &**inner {
            Cond::And(all) => Cond::any(all.iter().map(not)),
            Cond::Or(any) => Cond::all(any.iter().map(not)),
            other => !simpler(other, effort)?,
        },
        Cond::Exists(inside) if inside.0.step.abs().is_one() => {
            let cases =
                Region::default().cases(&Cond::all([in_loop(&inside.0), inside.1.clone()]), effort)?;
            let shadows = cases.iter().map(|case| Some(case.without([inside.0.var])?.condition()));
            Cond::any(shadows.collect::<Option<Vec<_>>>()?)
        }
        _ => return None,
    })
}

/// That a term is at least zero, said without its first operation.
fn without_operation(term: &Term) -> Option<Cond> {
    let (atom, factor) = operation(term)?;
    let with = |value: &Term| Cond::not_negative(term.replace(atom, value));
    Some(match atom {
        Atom::Min(pair) | Atom::Max(pair) if matches!(atom, Atom::Min(_)) == factor.is_positive() => {
            Cond::all(pair.iter().map(with))
        }
        Atom::Min(pair) | Atom::Max(pair) => Cond::any(pair.iter().map(with)),
        Atom::If(choice) => Cond::choice(choice.0.clone(), with(&choice.1), with(&choice.2)),
        Atom::Div(dividend, divisor) if factor.abs().is_one() => {
            let rest = &term.replace(atom, &Term::default()) * divisor;
            let rounded =
                if factor.is_one() { (**dividend).clone() } else { &Term::from(divisor - 1) - dividend };
            Cond::not_negative(&rest + &rounded)
        }
        _ => return None,
    })
}
