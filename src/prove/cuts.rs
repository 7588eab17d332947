//! Follows a one-heap game across constants that no table reaches.
//!
//! Where the induction first fails, in the direction that values are passed on, the guess is right up to
//! there. The next values are computed on automata, one heap at a time, and a new period is guessed from them.

use num_traits::{Signed, Zero};

use super::automata::{Automaton, Numeration};
use super::guess;
use super::kernel::{Compiler, Encoding};
use super::law::{Form, Law, Run, Sequence};
use super::subject::Subject;
use super::theorem::Theorem;
use crate::game::{Budget, Int, Quantity, Result};
use crate::linear::{Cond, Term};

/// A game that doubles its heap has a few cuts for each binary digit of its goal.
const MOST_CUTS: usize = 400;

/// How many values after a cut a period is guessed from.
const WINDOWS: [usize; 4] = [16, 64, 256, 1024];

/// The way from the heaps whose values are known to those that depend on them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Up,
    Down,
}

struct Mender<'a> {
    encoding: &'a Encoding,
    quantity: Quantity,
    budget: &'a Budget,
}

/// Mends a sequence for a game that lowers its heap, and proves the result.
pub(super) fn mend(subject: &Subject, law: &Law, budget: &Budget) -> Result<Option<Theorem>> {
    let Form::Sequence(0, sequence) = &law.form else { return Ok(None) };
    let mender =
        Mender { encoding: &*subject.encoding(Numeration::BINARY, budget)?, quantity: law.quantity, budget };
    let mended = mender.mend(sequence.clone(), &mender.encoding.domain, Direction::Up)?;
    mender.prove(subject, mended, &law.names)
}

/// The greatest heap with a move, if there is one and every move raises the heap.
pub(super) fn goal(subject: &Subject, budget: &Budget) -> Result<Option<Int>> {
    let (encoding, compiler) =
        (subject.encoding(Numeration::BINARY, budget)?, &mut Compiler::new(Numeration::BINARY, budget));
    let top = if subject.model.width == 1 { encoding.playing.greatest(0, budget)? } else { None };
    let Some(top) = top else {
        return Ok(None);
    };
    for step in &subject.model.steps {
        let lowers = Cond::any(step.parts.iter().map(|part| Cond::less(&part[0], &Term::var(0))));
        if !compiler.restrict(&encoding.playing, &Cond::all([lowers, step.guard.clone()]))?.is_empty() {
            return Ok(None);
        }
    }
    Ok(Some(top))
}

/// Finds the sequence of a game that raises its heap: first at the ends, and then down from its goal.
pub(super) fn descend(
    subject: &Subject,
    names: &[String],
    quantity: Quantity,
    budget: &Budget,
) -> Result<Option<Theorem>> {
    let mender = Mender { encoding: &*subject.encoding(Numeration::BINARY, budget)?, quantity, budget };
    let zeros = Sequence::new(vec![Some(Int::ZERO)], 1, Int::ZERO);
    let Some(ends) = mender.mend(zeros, &mender.encoding.ended(budget)?, Direction::Up)? else {
        return Ok(None);
    };
    mender.prove(subject, mender.mend(ends, &mender.encoding.domain, Direction::Down)?, names)
}

impl Mender<'_> {
    fn prove(
        &self,
        subject: &Subject,
        sequence: Option<Sequence>,
        names: &[String],
    ) -> Result<Option<Theorem>> {
        let Some(form) = sequence.map(|sequence| Form::Sequence(0, sequence)) else { return Ok(None) };
        let law = Law { names: names.to_vec(), quantity: self.quantity, slice: Vec::new(), form };
        Ok(subject.prove(law, self.budget)?.ok())
    }

    /// A sequence that agrees with the moves at these heaps.
    fn mend(
        &self,
        mut sequence: Sequence,
        heaps: &Automaton,
        direction: Direction,
    ) -> Result<Option<Sequence>> {
        let mut known = self.encode(&sequence)?;
        let mut fault = self.first_fault(&known, heaps, direction)?;
        'cuts: for _ in 0..MOST_CUTS {
            let Some(cut) = fault else { return Ok(Some(sequence)) };
            let mut values = Vec::new();
            for length in WINDOWS {
                while values.len() < length {
                    let heap =
                        if direction == Direction::Up { &cut + values.len() } else { &cut - values.len() };
                    values.push(self.settle(&mut known, heap, heaps)?);
                }
                let Some(mended) =
                    guess::sequence(&values).and_then(|next| join(&sequence, &cut, &next, direction))
                else {
                    continue;
                };
                let automaton = self.encode(&mended)?;
                fault = self.first_fault(&automaton, heaps, direction)?;
                if fault.as_ref().is_none_or(|next| (next - &cut).abs() >= length.into()) {
                    (sequence, known) = (mended, automaton);
                    continue 'cuts;
                }
            }
            break;
        }
        Ok(None)
    }

    fn encode(&self, sequence: &Sequence) -> Result<Automaton> {
        Form::Sequence(0, sequence.clone())
            .encode(self.quantity, &mut Compiler::new(Numeration::BINARY, self.budget))
    }

    fn first_fault(
        &self,
        values: &Automaton,
        heaps: &Automaton,
        direction: Direction,
    ) -> Result<Option<Int>> {
        let implied = self.encoding.implied(values, self.quantity, heaps, self.budget)?;
        let wrong =
            implied.differences(&values.and(heaps, self.budget)?, self.budget)?.project(&[0], self.budget)?;
        match (wrong.shortest(), direction) {
            (Some(length), Direction::Up) => Ok(wrong.first(&[0], length, 1, self.budget)?.concat().pop()),
            _ => wrong.greatest(0, self.budget),
        }
    }

    /// Gives one heap the value that follows from the known ones.
    fn settle(&self, known: &mut Automaton, heap: Int, heaps: &Automaton) -> Result<Option<Int>> {
        let (heap, budget) = ([heap], self.budget);
        let here = Automaton::point(Numeration::BINARY, &[0], &heap, budget)?.and(heaps, budget)?;
        let implied = self.encoding.implied(known, self.quantity, &here, budget)?;
        *known = known.minus(&here, budget)?.or(&implied, budget)?;
        Ok(match self.quantity {
            _ if here.is_empty() => None,
            Quantity::Grundy => implied.complete(&heap),
            _ => Some(u8::from(implied.is_empty()).into()),
        })
    }
}

/// The sequence with `next` in the place of its values from `cut` on, in a direction.
fn join(sequence: &Sequence, cut: &Int, next: &Sequence, direction: Direction) -> Option<Sequence> {
    if direction == Direction::Up {
        let moved = next.runs.iter().map(|run| Run { start: &run.start + cut, ..run.clone() });
        return Some(Sequence { runs: moved.collect() }.preceded_by(sequence, cut));
    }
    let mut runs = Vec::new();
    for (run, end) in next.stretches().filter(|stretch| stretch.0.start <= *cut) {
        let start = end.map_or(Int::ZERO, |end| (cut - end + 1u8).max(Int::ZERO));
        let values = (0..run.values.len()).map(|index| run.value(&(cut - &start - index))).collect();
        runs.insert(0, Run { start, values, saltus: run.saltus.is_zero().then_some(Int::ZERO)? });
    }
    Some(sequence.preceded_by(&Sequence { runs }, &(cut + 1)))
}
