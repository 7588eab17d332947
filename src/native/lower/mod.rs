//! Rules to the intermediate form, by running them on values that stand for words yet to be computed.
//!
//! Calls are inlined, short loops are unrolled, and a generator's consumer is compiled at each `yield`.
//! Where a guess about a type proves too narrow, it is widened in [`Hints`] and the work starts again.

mod bits;
mod builtins;
mod call;
mod compare;
mod constant;
mod dicts;
mod digits;
mod expression;
mod flow;
mod game;
mod iterate;
mod itertools;
mod list;
mod memory;
mod methods;
mod number;
mod packing;
mod places;
mod routine;
mod sequence;
mod statement;
mod strs;
mod value;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::Refusal;
use super::ir::{self, Code, Executable, Exit, Tables};
use super::shape::{Clash, Shape, Site};
use super::universe::Universe;
use crate::game::deeper;
use crate::rules::Rules;
use crate::rules::ast::{Slot, Span};
use call::Frame;
use constant::Pool;
pub(super) use flow::Label;
use flow::{Cell, Edge, Env};
pub(super) use value::Val;

/// How many copies of a loop's body unrolling may make, from the first try to the last.
const UNROLLING: [usize; 3] = [400, 16, 1];

/// The most operations that a program may have without any unrolling.
const MOST_SIZE: usize = 40_000;

/// The most steps of lowering that one program may take, over all its fresh starts.
const MOST_STEPS: usize = 3_000_000;

/// Why lowering does not go on from here.
pub(super) enum Stop {
    /// Control never gets here: the code has jumped away or exited.
    Diverged,
    /// A hint has changed.
    Restart,
    TooLarge,
    Refused(Box<Refusal>),
}

pub(super) type Flow<T = ()> = Result<T, Stop>;

/// Machine code, and the constants that it points to.
pub(super) struct Program {
    pub executable: Executable,
    /// What its entry was made from.
    pub entry: ir::Function,
    pub tables: Tables,
    _shapes: Vec<Arc<Shape>>,
}

/// Where the shape of some values is remembered.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    /// The items of the lists of a site.
    Items(Site),
    /// The arguments and the result of a function that is not inlined.
    Arguments(usize),
    Result(usize),
}

/// What earlier attempts have learned. Each part only grows, so the attempts come to an end.
#[derive(Default)]
struct Hints {
    shapes: HashMap<Holder, Shape>,
    /// Sites whose lists are changed in place.
    mutable: HashSet<Site>,
    /// Sites whose lists meet those of a greater site in one variable.
    aliases: HashMap<Site, Site>,
    /// Variables, by function and slot, that are read where they may be unassigned.
    doubtful: HashSet<(usize, Slot)>,
}

/// The state of one attempt to lower a program.
pub(super) struct Lower<'a> {
    pub code: Code,
    pub rules: &'a Rules,
    /// The sets of its type are kept in bits.
    universe: Option<Arc<Universe>>,
    hints: &'a mut Hints,
    pool: &'a mut Pool,
    steps: &'a mut usize,
    most_size: usize,
    most_unrolling: usize,
    /// How many more copies unrolling may make of the code at hand.
    unrolling: usize,
    env: Env,
    cells: Cell,
    labels: Vec<Vec<Edge>>,
    /// For each loop, the cells that changed in it when it was last lowered.
    changing: HashMap<Span, Vec<Cell>>,
    /// The cells that were dropped for want of a shape.
    clashed: HashSet<Cell>,
    /// The comprehensions that are running, by frame and place.
    running: Vec<(Cell, Span)>,
    frame: Option<Rc<Frame>>,
    span: Span,
    routines: Vec<routine::Routine>,
    /// The code of the routines, from index 1.
    functions: Vec<ir::Function>,
    /// Whether the code so far takes scratch memory.
    allocates: bool,
    row: Vec<(crate::rules::RowName, Val)>,
}

/// Compiles the code that `entry` writes, unrolled as far as `size` operations allow.
pub(super) fn compile(
    rules: &Rules,
    size: usize,
    entry: impl Fn(&mut Lower) -> Flow,
) -> Result<Program, Refusal> {
    compile_with_sets(rules, None, size, entry)
}

/// The same for rules whose sets are expected to lie in a universe.
pub(super) fn compile_with_sets(
    rules: &Rules,
    universe: Option<&Arc<Universe>>,
    size: usize,
    entry: impl Fn(&mut Lower) -> Flow,
) -> Result<Program, Refusal> {
    let (mut pool, mut steps) = (Pool::default(), 0);
    for unrolling in UNROLLING {
        let mut hints = Hints::default();
        loop {
            let mut lower = Lower {
                code: Code::new(),
                rules,
                universe: universe.cloned(),
                hints: &mut hints,
                pool: &mut pool,
                steps: &mut steps,
                most_size: if unrolling > 1 { size } else { MOST_SIZE },
                most_unrolling: unrolling,
                unrolling,
                env: BTreeMap::new(),
                cells: 0,
                labels: Vec::new(),
                changing: HashMap::new(),
                clashed: HashSet::new(),
                running: Vec::new(),
                frame: None,
                span: Span::default(),
                routines: Vec::new(),
                functions: vec![ir::Function::default()],
                allocates: false,
                row: Vec::new(),
            };
            match entry(&mut lower) {
                Ok(()) => lower.code.exit(Exit::Done),
                Err(Stop::Diverged) => {}
                Err(Stop::Restart) => continue,
                Err(Stop::TooLarge) => break,
                Err(Stop::Refused(refusal)) => return Err(*refusal),
            }
            let Lower { code, mut functions, .. } = lower;
            functions[0] = code.finish();
            let (tables, _shapes) = pool.into_kept();
            let tables = Tables::new(tables);
            functions.iter_mut().for_each(|function| function.tighten(&tables));
            let executable = Executable::new(&functions).map_err(Refusal::new)?;
            return Ok(Program { executable, entry: functions.swap_remove(0), tables, _shapes });
        }
    }
    Err(Refusal::new("the rules make too much machine code"))
}

impl Lower<'_> {
    /// Gives up on the construct at hand.
    pub(super) fn refuse<T>(&self, what: impl Display) -> Flow<T> {
        let place = (self.span != Span::default()).then(|| self.place());
        Err(Stop::Refused(Box::new(Refusal { reason: format!("{what} does not compile"), place })))
    }

    fn place(&self) -> crate::game::Place {
        self.rules.place(self.span)
    }

    /// Leaves the position to the interpreter, if control gets here.
    pub(super) fn bail<T>(&self) -> Flow<T> {
        self.exit(Exit::Bail)
    }

    pub(super) fn exit<T>(&self, exit: Exit) -> Flow<T> {
        self.code.exit(exit);
        Err(Stop::Diverged)
    }

    /// Lowers the construct at `span`, within the limits on work and size.
    fn at<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        *self.steps += 1;
        if *self.steps > MOST_STEPS || self.code.size() > self.most_size {
            return Err(Stop::TooLarge);
        }
        let outer = std::mem::replace(&mut self.span, span);
        let result = deeper(|| lower(self));
        self.span = outer;
        result
    }

    /// The construct at hand, as reached through the calls that are being inlined.
    fn site(&self) -> Site {
        self.site_of(0)
    }

    /// One of several sites, for a construct that makes several lists.
    fn site_of(&self, list: u8) -> Site {
        let path = self.frame.as_ref().map(|frame| frame.path);
        let mut site = BuildHasherDefault::<DefaultHasher>::default().hash_one((path, self.span, list));
        while let Some(&greater) = self.hints.aliases.get(&site) {
            site = greater;
        }
        site
    }

    /// The least shape that holds both, if there is one.
    fn join(&mut self, a: &Shape, b: &Shape) -> Flow<Option<Shape>> {
        match a.join(b) {
            Ok(shape) => Ok(Some(shape).filter(|shape| shape.depth() <= 8)),
            Err(Clash::Sites(a, b)) if a != b => {
                self.hints.aliases.insert(a.min(b), a.max(b));
                self.make_mutable(a.max(b))
            }
            Err(_) => Ok(None),
        }
    }

    /// Starts again with the lists of this site on the heap, which outdates every remembered shape.
    fn make_mutable<T>(&mut self, site: Site) -> Flow<T> {
        self.hints.mutable.insert(site);
        self.hints.shapes.clear();
        Err(Stop::Restart)
    }

    /// The shape of all that a holder has been given.
    pub(super) fn held(&self, holder: Holder) -> Shape {
        self.hints.shapes.get(&holder).cloned().unwrap_or(Shape::Never)
    }

    /// The holder's shape, after a fresh start if it must first be widened to hold this one.
    fn admit(&mut self, holder: Holder, shape: &Shape) -> Flow<Shape> {
        let held = self.held(holder);
        match self.join(&held, shape)? {
            Some(joined) if joined == held => Ok(held),
            Some(joined) => {
                self.hints.shapes.insert(holder, joined);
                Err(Stop::Restart)
            }
            None => self.refuse("a mixture of types"),
        }
    }
}
