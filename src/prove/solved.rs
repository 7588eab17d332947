//! Questions about all the positions of a solved game at once: claims, counts and sums.

use itertools::Itertools;

use super::automata::{Automaton, Numeration};
use super::kernel::{Compiler, Facts, VALUE, fields, least};
use super::law::Law;
use super::{Obstacle, Theorem};
use crate::game::{Budget, Int, Quantity, Result};
use crate::linear::{Atom, Cond, Fault, Node, Read, Term};

/// What is known of every position of a game.
pub(crate) struct Solved {
    /// It reads every field.
    valid: Automaton,
    loss: Automaton,
    draw: Automaton,
    ended: Option<Automaton>,
    grundy: Option<Automaton>,
    /// Whether it knows every position, and not only those up to some sum of the fields.
    is_whole: bool,
}

/// The value whose law a condition and a term need.
pub(crate) fn needs(condition: &Cond, term: &Term) -> Quantity {
    let mut quantity = Quantity::Outcome;
    let mut look = |node: Node<'_>| {
        if let Node::Atom(Atom::Grundy(_)) = node {
            quantity = Quantity::Grundy;
        }
    };
    condition.visit(&mut look);
    term.visit(&mut look);
    quantity
}

impl Solved {
    pub(crate) fn by(theorem: &Theorem, budget: &Budget) -> Result<Result<Self, Obstacle>> {
        let (encoding, proof) = (&theorem.encoding, &theorem.proof);
        if !proof.folds().is_empty() {
            return Ok(Err("the game's period depends on a field, and no automaton holds such a law".into()));
        }
        let of_fields = |set: &Automaton| theorem.on(&[], set, budget);
        let valid =
            Compiler::new(encoding.numeration(), budget).restrict(&encoding.domain, proof.region())?;
        Ok(Ok(Self {
            valid: of_fields(&valid)?,
            loss: of_fields(&theorem.losses(budget)?)?,
            draw: of_fields(proof.draws())?,
            ended: Some(of_fields(&encoding.ended(budget)?)?),
            grundy: (proof.quantity() == Quantity::Grundy).then(|| of_fields(proof.values())).transpose()?,
            is_whole: proof.is_whole(),
        }))
    }

    /// By a law that was proved elsewhere. The valid positions are those to which it gives a value.
    pub(crate) fn granting(law: &Law, budget: &Budget) -> Result<Self> {
        let numeration = law.form.numeration().unwrap_or(Numeration::BINARY);
        let compiler = &mut Compiler::new(numeration, budget);
        let all = Automaton::everything(numeration, &fields(law.names.len()), budget)?;
        let valid = all.and(&law.form.extent(compiler)?, budget)?;
        let values = law.form.encode(law.quantity, compiler)?.and(&valid, budget)?;
        let draw = Automaton::nothing(numeration);
        if law.quantity == Quantity::Outcome {
            return Ok(Self { valid, loss: values, draw, ended: None, grundy: None, is_whole: true });
        }
        let loss = compiler.restrict(&values, &Cond::zero(Term::var(VALUE)))?.exists(&[VALUE], budget)?;
        Ok(Self { valid, loss, draw, ended: None, grundy: Some(values), is_whole: true })
    }

    /// The least position of a slice at which a claim fails, or `None` if it holds everywhere.
    pub(crate) fn counterexample(
        &self,
        claim: &Read<Cond>,
        slice: &[(usize, Int)],
        budget: &Budget,
    ) -> Result<Result<Option<Vec<Int>>, Obstacle>> {
        let compiler = &mut self.compiler(budget);
        let (tracks, values): (Vec<_>, Vec<_>) = slice.iter().cloned().unzip();
        let place =
            Automaton::point(self.valid.numeration(), &tracks, &values, budget)?.and(&self.valid, budget)?;
        if let Some(fault) = first_fault(&place, &claim.faults, compiler)? {
            return Ok(Err(format!("the claim may raise an error: {}", fault.refusal)));
        }
        match least(&compiler.restrict(&place, &!claim.value.clone())?, self.valid.tracks().len(), budget)? {
            None if !self.is_whole => {
                Ok(Err("the values are proved only up to where the rules change".into()))
            }
            None if place.is_empty() => Ok(Err("no position of natural numbers is valid".into())),
            found => Ok(Ok(found)),
        }
    }

    /// How many valid positions of a box pass a filter, and what a term adds up to over them. It is `None`
    /// if either may raise an error.
    pub(crate) fn total(
        &self,
        bounds: &[(Int, Int)],
        filter: &Read<Cond>,
        summand: &Read<Term>,
        budget: &Budget,
    ) -> Result<Option<(Int, Int)>> {
        if !self.is_whole {
            return Ok(None);
        }
        let compiler = &mut self.compiler(budget);
        let rows = compiler.restrict(&self.valid, &filter.value)?;
        if first_fault(&self.valid, &filter.faults, compiler)?
            .or(first_fault(&rows, &summand.faults, compiler)?)
            .is_some()
        {
            return Ok(None);
        }
        let tally = rows.tally(bounds, budget)?;
        let mut sum = &tally.count * summand.value.constant();
        for (atom, factor) in summand.value.parts() {
            sum += match atom {
                Atom::Var(field) => factor * &tally.sums[*field],
                _ => factor * sum_over(&rows, bounds, &atom.clone().into(), compiler)?,
            };
        }
        Ok(Some((tally.count, sum)))
    }

    fn compiler<'a>(&'a self, budget: &'a Budget) -> Compiler<'a> {
        let facts = Facts {
            valid: Some(&self.valid),
            loss: Some(&self.loss),
            draw: Some(&self.draw),
            ended: self.ended.as_ref(),
            grundy: self.grundy.as_ref(),
        };
        Compiler::new(self.valid.numeration(), budget).knowing(facts)
    }
}

fn first_fault<'f>(
    set: &Automaton,
    faults: &'f [Fault],
    compiler: &mut Compiler<'_>,
) -> Result<Option<&'f Fault>> {
    let occurs = |fault: &'f Fault| Ok((!compiler.restrict(set, &fault.when)?.is_empty()).then_some(fault));
    faults.iter().map(occurs).filter_map_ok(|found| found).next().transpose()
}

/// The sum of a term over the rows in a box. Its positive and its negative values each get a track.
fn sum_over(
    rows: &Automaton,
    bounds: &[(Int, Int)],
    term: &Term,
    compiler: &mut Compiler<'_>,
) -> Result<Int> {
    let (own, budget, mut sum) = (compiler.fresh(), compiler.budget(), Int::ZERO);
    let top = bounds.iter().map(|bound| &bound.1).max().cloned().unwrap_or_default();
    for sign in [1, -1].map(Int::from) {
        let valued = compiler.restrict(rows, &Cond::equal(term, &(&Term::var(own) * &sign)))?;
        if !valued.is_empty() {
            let numeration = valued.numeration();
            let most = numeration.places().nth(numeration.length(&top) + valued.lead()).unwrap_or_default();
            let tally = valued.tally(&[bounds, &[(Int::ZERO, most)]].concat(), budget)?;
            sum += sign * &tally.sums[bounds.len()];
        }
    }
    Ok(sum)
}
