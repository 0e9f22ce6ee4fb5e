//! Sorts a vessel's processes into jobs. Those that depend on the same routes always get the same
//! fraction, so a hundred solar panels are one job.

use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::share::{Job, Sharing, Tap};
use crate::total::Total;
use crate::way::Way;
use crate::{FlowMode, Network, PartId, ProcessId, ResourceId, Side, Stream, VesselId};

/// A process, and its place among the jobs.
#[derive(Clone)]
pub(crate) struct Member {
    pub id: ProcessId,
    pub job: usize,
    /// The member that it follows.
    pub leader: Option<usize>,
    /// Where its rates are, one for each tap of its job.
    pub rates: Range<usize>,
    /// Its own level, times its taper and its leader's level.
    pub level: f64,
    /// Whether it asks for its share: it has a level, and neither it nor its leader has stalled.
    pub asks: bool,
}

/// What a channel stands for.
#[derive(Clone)]
pub(crate) struct Outlet {
    /// One of the parts that use it, with its stream.
    pub part: PartId,
    pub stream: Stream,
    /// Whether it only holds jobs back at the stream's reserve, and moves nothing.
    pub is_gate: bool,
    /// Set while a job asks something of it.
    pub way: Option<Way>,
    /// The number of tiers that flow may get to.
    pub depth: usize,
}

/// Good until a process, a recipe or the zones change.
#[derive(Clone)]
pub(crate) struct Roster {
    pub members: Vec<Member>,
    pub rates: Vec<f64>,
    /// By channel.
    pub outlets: Vec<Outlet>,
    pub sharing: Sharing,
}

/// What is looked up while a roster is made.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// The mode, the zone or part that it starts from, and for a gate the bits of its reserve.
    Channel(ResourceId, Side, u8, u32, u64),
    /// A run of taps: the run before it, and one more channel, with whether that is essential.
    Taps(usize, usize, bool),
    /// A run of taps, and a leader's job.
    Job(usize, Option<usize>),
}

impl Roster {
    /// The ways that a member's job is using.
    pub fn ways_of(&self, member: &Member) -> impl Iterator<Item = &Way> {
        let taps = &self.sharing.taps[self.sharing.jobs[member.job].taps.clone()];
        taps.iter().filter_map(|tap| self.outlets[tap.channel].way.as_ref())
    }
}

impl Network {
    pub(crate) fn make_roster(&mut self, vessel: VesselId) -> Roster {
        self.refine_for_processes(vessel);
        let processes = &self.vessels[vessel].processes;
        let (count, streams) = (processes.len(), 2 * processes.len());
        let mut known = FxHashMap::with_capacity_and_hasher(count.min(64) * 5, FxBuildHasher);
        let mut members: Vec<Member> = Vec::with_capacity(count);
        let mut rates = Vec::with_capacity(streams);
        let (mut jobs, mut taps) = (Vec::with_capacity(count), Vec::with_capacity(streams));
        let mut outlets = Vec::with_capacity(streams);
        let leaders = processes.iter().filter_map(|&id| self.processes[id].recipe.follows);
        let mut places: FxHashMap<_, Option<usize>> = leaders.map(|id| (id, None)).collect();
        for &id in processes {
            let (part, recipe) = (self.processes[id].part, &self.processes[id].recipe);
            let (first_tap, first_rate, mut run) = (taps.len(), rates.len(), usize::MAX);
            for &stream in recipe.streams.iter().filter(|stream| stream.rate > 0.0) {
                let has_gate = stream.reserve > 0.0 && !stream.dump;
                for is_gate in [false, true].into_iter().take(1 + usize::from(has_gate)) {
                    let outlet = Outlet { part, stream, is_gate, way: None, depth: 0 };
                    let channel = *known.entry(self.key_of(&outlet)).or_insert_with(|| {
                        outlets.push(outlet);
                        outlets.len() - 1
                    });
                    let (essential, fresh) = (!stream.dump, known.len());
                    run = *known.entry(Key::Taps(run, channel, essential)).or_insert(fresh);
                    taps.push(Tap { job: jobs.len(), channel, essential, rate: Total::default() });
                    rates.push(stream.rate);
                }
            }
            let leader = recipe.follows.and_then(|leader| places[&leader]);
            let leading_job = leader.map(|leader| members[leader].job);
            let job = *known.entry(Key::Job(run, leading_job)).or_insert(jobs.len());
            if job == jobs.len() {
                jobs.push(Job::new(leading_job, first_tap..taps.len()));
            } else {
                taps.truncate(first_tap);
            }
            places.get_mut(&id).into_iter().for_each(|place| *place = Some(members.len()));
            let rates = first_rate..rates.len();
            members.push(Member { id, job, leader, rates, level: 0.0, asks: false });
        }
        let sharing = Sharing::new(jobs, taps, outlets.iter().map(|outlet| outlet.stream.side));
        Roster { members, rates, outlets, sharing }
    }

    /// Sees to it that no stream will call for finer pools in the middle of a plan.
    pub(crate) fn refine_for_processes(&mut self, vessel: VesselId) {
        for index in 0..self.vessels[vessel].processes.len() {
            let id = self.vessels[vessel].processes[index];
            let (part, thrusts) = (self.processes[id].part, self.processes[id].thrust > 0.0);
            for index in 0..self.processes[id].recipe.streams.len() {
                let Stream { resource, mode, .. } = self.processes[id].recipe.streams[index];
                self.refine(part, resource, mode);
                let grain = &mut self.vessels[vessel].stock_mut(resource).grain;
                if thrusts && !std::mem::replace(&mut grain.by_leaving, true) {
                    self.unpool(vessel, resource);
                }
            }
        }
    }

    fn key_of(&self, &Outlet { part, stream, is_gate, .. }: &Outlet) -> Key {
        let start = match stream.mode {
            FlowMode::NoFlow => part.0,
            FlowMode::Crossfeed => self.parts[part].zone,
            FlowMode::AllVessel | FlowMode::StagePriority => 0,
        };
        let reserve = if is_gate { stream.reserve.to_bits() } else { 0 };
        Key::Channel(stream.resource, stream.side, stream.mode as u8, start, reserve)
    }
}
