//! Covers a sparse set by a few arithmetic progressions, which may end however far out.

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::rays::{condition, lead};
use crate::game::{Budget, Int, Result};
use crate::linear::{Cond, Term};
use crate::prove::automata::Automaton;
use crate::prove::kernel::Compiler;

const MOST_SEGMENTS: usize = 12;

/// How many of the next members are tried as a segment's second, and how many digits longer they may be.
const NEIGHBOURS: usize = 8;
const LONGER: usize = 4;

const LONGEST_STEP: i64 = 64;
const LEAST_LENGTH: i64 = 4;

/// The condition for the members of a set, if they lie on a few segments and rays.
pub(in crate::prove) fn segments(set: &Automaton, budget: &Budget) -> Result<Option<Cond>> {
    let (fields, compiler) = (set.tracks(), &mut Compiler::new(set.numeration(), budget));
    let (mut rest, mut pieces) = (set.clone(), Vec::new());
    while let Some(length) = rest.shortest() {
        let spread = |member: &Vec<Int>| {
            let mut point = vec![0; fields.last()? + 1];
            for (&field, value) in fields.iter().zip(member) {
                point[field] = value.to_i64()?;
            }
            Some(point)
        };
        let members = rest.first(fields, length + LONGER, NEIGHBOURS + 1, budget)?;
        let members: Option<Vec<_>> = members.iter().map(spread).collect();
        let Some([start, others @ ..]) = members.as_deref().filter(|_| pieces.len() < MOST_SEGMENTS) else {
            return Ok(None);
        };
        let mut best = (LEAST_LENGTH - 1, condition(fields, start, &vec![0; start.len()]));
        let steps =
            others.iter().map(|other| other.iter().zip(start).map(|(to, from)| to - from).collect_vec());
        for step in steps.filter(|step| step.iter().all(|by| (0..=LONGEST_STEP).contains(by))) {
            let Some(lead) = lead(fields, &step) else { continue };
            let ray = condition(fields, start, &step);
            let missing = compiler.compile(&ray)?.minus(set, budget)?;
            let end =
                missing.shortest().map(|length| missing.first(&[lead], length, 1, budget)).transpose()?;
            let (length, piece) = match end.map(|end| end[0][0].to_i64().unwrap_or(start[lead])) {
                None => (i64::MAX, ray),
                Some(end) => {
                    let is_before = Cond::less(&Term::var(lead), &(end - step[lead] + 1).into());
                    ((end - start[lead]) / step[lead], Cond::all([ray, is_before]))
                }
            };
            if length > best.0 {
                best = (length, piece);
            }
        }
        rest = rest.minus(&compiler.compile(&best.1)?, budget)?;
        pieces.push(best.1);
    }
    Ok(Some(Cond::any(pieces)))
}
