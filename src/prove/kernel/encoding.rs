//! The moves of a model in one numeration, and the positions from which they lead into a set.

use std::sync::OnceLock;

use indexmap::IndexMap;
use itertools::Itertools;
use num_traits::One;

use super::{Compiler, Model, PARTS, Step, fields};
use crate::game::{Budget, Error, Result};
use crate::linear::{Atom, Cond, Polyhedron, Term};
use crate::prove::automata::{Automaton, Numeration, Track};

/// A model as automata in one numeration.
#[derive(Debug)]
pub(crate) struct Encoding {
    pub(super) width: usize,
    /// It reads every field, as do the two below.
    pub domain: Automaton,
    /// The positions at which `moves` is asked.
    pub playing: Automaton,
    /// The ends at which the player to move has won.
    pub won: Automaton,
    pub(super) is_normal: bool,
    pub(super) always_ends: bool,
    steps: Vec<Step>,
    /// Outcomes need no relations where the steps are polyhedra. In binary the relations are at hand anyway.
    polyhedra: Option<Vec<Region>>,
    relations: OnceLock<Vec<Relation>>,
}

/// Some moves of one step.
#[derive(Debug)]
struct Region {
    polyhedron: Polyhedron,
    part: Option<Vec<Track>>,
    wins: bool,
}

/// Which moves are meant.
#[derive(Clone, Copy)]
pub(super) enum Aim<'a> {
    /// Those that lead to a position of a set.
    Into(&'a Automaton),
    /// Those that leave no part, and win or else lose.
    Exit { wins: bool },
}

/// All the moves of one shape.
#[derive(Debug)]
pub(super) struct Relation {
    /// Over the fields, and over the tracks of the parts.
    pub moves: Automaton,
    /// A field that the move leaves alone keeps its track.
    pub parts: Vec<Vec<Track>>,
    /// If there is no part: whether the move wins.
    pub wins: bool,
}

impl Step {
    /// The moves from a set of positions, with the counters of the loops, and the tracks of each part inside.
    pub(crate) fn encode(
        &self,
        from: &Automaton,
        compiler: &mut Compiler<'_>,
    ) -> Result<(Automaton, Vec<Vec<Track>>)> {
        let (equations, parts) = self.equations();
        let conditions = std::iter::once(self.guard.clone()).chain(equations.into_iter().map(Cond::zero));
        Ok((compiler.restrict(from, &Cond::all(conditions))?, parts))
    }

    /// The condition for a move, without the counters that its parts fix: each track less makes the automata
    /// several times smaller.
    pub(crate) fn relation(&self) -> (Cond, Vec<Vec<Track>>) {
        let ((mut equations, parts), mut guard) = (self.equations(), self.guard.clone());
        for &(_, counter) in &self.loops {
            let solved = |equation: &Term| {
                let (factor, rest) =
                    (equation.coefficient(counter), equation.replace(&Atom::Var(counter), &Term::default()));
                let is_plain = rest.parts().iter().all(|part| matches!(part.0, Atom::Var(_)));
                (factor.magnitude().is_one() && is_plain).then(|| &rest * &-factor)
            };
            if let Some(value) = equations.iter().find_map(solved) {
                let with = [(counter, value.clone())];
                equations = equations.iter().map(|equation| equation.substitute(&with)).collect();
                guard = Cond::all([Cond::not_negative(value), guard.substitute(&with)]);
            }
        }
        (Cond::all(equations.into_iter().map(Cond::zero).chain([guard])), parts)
    }

    /// The moves as polyhedra over the fields and the tracks of the part, if there is at most one part.
    pub(crate) fn polyhedra(&self) -> Option<(Vec<Polyhedron>, Option<Vec<Track>>)> {
        let (condition, parts) = self.relation();
        let counters =
            self.loops.iter().map(|each| each.1).filter(|&it| condition.mentions(it)).collect_vec();
        Some((condition.polyhedra(&counters)?, parts.into_iter().at_most_one().ok()?))
    }

    /// The terms that are zero where the tracks of the parts inside hold their fields, and those tracks.
    fn equations(&self) -> (Vec<Term>, Vec<Vec<Track>>) {
        let (mut equations, mut parts, mut tracks) = (Vec::new(), Vec::new(), PARTS..);
        for &index in &self.inside {
            let named =
                self.parts[index].iter().enumerate().zip(&mut tracks).map(|((field, term), track)| {
                    if term.as_var() == Some(field) {
                        return field;
                    }
                    equations.push(term - &Term::var(track));
                    track
                });
            parts.push(named.collect());
        }
        (equations, parts)
    }
}

impl Encoding {
    pub(crate) fn new(model: &Model, numeration: Numeration, budget: &Budget) -> Result<Self> {
        let (compiler, fields) = (&mut Compiler::new(numeration, budget), fields(model.width));
        let domain =
            compiler.restrict(&Automaton::everything(numeration, &fields, budget)?, &model.domain)?;
        let regions = |step: &Step| {
            let ((polyhedra, part), wins) = (step.polyhedra()?, step.wins);
            Some(polyhedra.into_iter().map(move |polyhedron| Region { polyhedron, part: part.clone(), wins }))
        };
        let polyhedra = (numeration != Numeration::BINARY)
            .then(|| model.steps.iter().map(regions).collect::<Option<Vec<_>>>())
            .flatten();
        let mut encoding = Self {
            width: model.width,
            playing: compiler.restrict(&domain, &!model.over.clone())?,
            won: compiler.restrict(&domain, &!model.last_mover_wins.clone())?,
            domain,
            is_normal: model.is_normal(),
            always_ends: model.descent.is_some(),
            steps: model.steps.clone(),
            polyhedra: polyhedra.map(|all| all.into_iter().flatten().collect()),
            relations: OnceLock::new(),
        };
        encoding.won = encoding.ends_among(&encoding.won, budget)?;
        Ok(encoding)
    }

    /// The same, but by way of the relations alone.
    #[cfg(test)]
    pub(super) fn without_polyhedra(self) -> Option<Self> {
        self.polyhedra.is_some().then_some(Self { polyhedra: None, ..self })
    }

    pub(crate) fn numeration(&self) -> Numeration {
        self.domain.numeration()
    }

    pub(super) fn relations(&self, budget: &Budget) -> Result<&[Relation]> {
        if let Some(relations) = self.relations.get() {
            return Ok(relations);
        }
        let compiler = &mut Compiler::new(self.numeration(), budget);
        let mut shapes: IndexMap<_, Vec<Automaton>> = IndexMap::new();
        for step in &self.steps {
            let (condition, parts) = step.relation();
            let counters = step.loops.iter().map(|each| each.1).collect_vec();
            let moves = compiler.compile(&condition)?.exists(&counters, budget)?;
            shapes.entry((parts, step.wins)).or_default().push(moves);
        }
        let relation = |((parts, wins), sets)| {
            let moves = Automaton::union(self.numeration(), sets, budget)?.and(&self.playing, budget)?;
            Relation { moves, parts, wins }.simplified(budget)
        };
        let relations = shapes.into_iter().map(relation).try_collect()?;
        Ok(self.relations.get_or_init(|| relations))
    }

    /// The positions without a move.
    pub(crate) fn ended(&self, budget: &Budget) -> Result<Automaton> {
        self.ends_among(&self.domain, budget)
    }

    fn ends_among(&self, positions: &Automaton, budget: &Budget) -> Result<Automaton> {
        let mut rest = positions.clone();
        if rest.is_empty() {
            return Ok(rest);
        }
        let Some(regions) = &self.polyhedra else {
            let without = |rest: Automaton, relation: &Relation| {
                rest.minus(&relation.moves.project(self.domain.tracks(), budget)?, budget)
            };
            return self.relations(budget)?.iter().try_fold(rest, without);
        };
        // Few positions are left after the first steps, which keeps the later ones cheap.
        for region in regions {
            let movers = region.sources(&rest.and(&self.playing, budget)?, &self.domain, budget)?;
            rest = rest.minus(&movers, budget)?;
        }
        Ok(rest)
    }

    /// Those of some positions that have no move with an aim. No move may split.
    pub(super) fn lacking(&self, aim: Aim<'_>, positions: &Automaton, budget: &Budget) -> Result<Automaton> {
        let mut rest = positions.clone();
        if let Some(regions) = &self.polyhedra {
            let playing = positions.and(&self.playing, budget)?;
            for region in regions {
                let target = match (aim, &region.part) {
                    (Aim::Into(target), Some(_)) => target,
                    (Aim::Exit { wins }, None) if wins == region.wins => &self.domain,
                    _ => continue,
                };
                rest = rest.minus(&region.sources(&playing, target, budget)?, budget)?;
            }
            return Ok(rest);
        }
        for relation in self.relations(budget)? {
            let moves = || relation.moves.and(positions, budget);
            let aimed = match (aim, &relation.parts[..]) {
                (Aim::Into(target), [part]) => {
                    moves()?.and(&target.renamed(|field| part[field], budget)?, budget)?
                }
                (Aim::Exit { wins }, []) if wins == relation.wins => moves()?,
                (_, [] | [_]) => continue,
                _ => return Err(Error::undefined("the outcomes of parts do not decide that of their sum")),
            };
            rest = rest.minus(&aimed.project(self.domain.tracks(), budget)?, budget)?;
        }
        Ok(rest)
    }

    /// Whether some move meets a condition, which is given the tracks of a part.
    pub(crate) fn has_move_with(
        &self,
        condition: impl Fn(&[Track]) -> Cond,
        compiler: &mut Compiler<'_>,
    ) -> Result<bool> {
        for relation in self.relations(compiler.budget())? {
            for part in &relation.parts {
                if !compiler.restrict(&relation.moves, &condition(part))?.is_empty() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

impl Region {
    /// Those of some positions that have one of these moves. If it leaves a part, that must be in `target`.
    fn sources(&self, positions: &Automaton, target: &Automaton, budget: &Budget) -> Result<Automaton> {
        let members = match &self.part {
            Some(part) => target.widened(positions.tracks(), budget)?.renamed(|field| part[field], budget)?,
            None => Automaton::everything(target.numeration(), &[], budget)?,
        };
        positions.related(&members, &self.polyhedron, budget)
    }
}

impl Relation {
    /// The order of the parts does not matter. Rules often list them ascending, and then the moves with
    /// the parts in every order are the simpler set.
    fn simplified(self, budget: &Budget) -> Result<Self> {
        let all = self.parts.concat();
        if !(2..=4).contains(&self.parts.len()) || all.iter().any(|&track| track < PARTS) {
            return Ok(self);
        }
        let reordered = |order: Vec<&Vec<Track>>| {
            let new = order.into_iter().flatten().copied().collect_vec();
            self.moves
                .renamed(|track| all.iter().position(|&old| old == track).map_or(track, |at| new[at]), budget)
        };
        let orders: Vec<_> = self.parts.iter().permutations(self.parts.len()).map(reordered).try_collect()?;
        let moves = Automaton::union(self.moves.numeration(), orders, budget)?;
        Ok(if moves.states() <= self.moves.states() { Self { moves, ..self } } else { self })
    }
}
