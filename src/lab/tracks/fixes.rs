//! Gathers files of tracks into one list of *fixes*: where a point of a fish was at a moment.

use std::cmp::Ordering;
use std::path::PathBuf;

use bevy::math::DVec2;

use super::TrackOptions;
use super::id_columns::{self, IdColumn};
use super::numpy::{self, Contents, Positions};
use super::roster::{Identity, Roster};
use crate::IN_BROWSER;
use crate::flock::{SpeciesId, SpeciesTable};
use crate::scene::{ReadFile, SceneError, text_of};
use crate::text::abridged;
use crate::text::table::{
    FishTable, LineError, MAX_MEGABYTES, MIN_LIKELIHOOD, Sighting, TableError,
};

pub(super) const MAX_FIXES: usize = if IN_BROWSER { 2_000_000 } else { 10_000_000 };
/// The greatest length that is accepted. Its square must still fit into an `f32`.
const MAX_LENGTH: f64 = 1e15;
/// The position that many trackers write for a fish that they have lost.
const LOST: DVec2 = DVec2::NEG_ONE;
/// The species that is given to fish that have none, in files where other fish have one.
const UNNAMED: &str = "unnamed";
/// The line number that stands for "no line", as for the values of an array.
const NO_LINE: u32 = 0;

#[derive(Clone, Copy, Default)]
pub(super) struct Fix {
    /// Its frame's number or, in files that have none, its time.
    pub moment: f64,
    pub time: Option<f64>,
    pub fish: u32,
    /// Which of the fish's points this is.
    pub keypoint: u32,
    pub species: Option<SpeciesId>,
    /// The position, or `None` where the tracker has lost the point. It and the velocity are
    /// multiplied by `--scale`, and have y up.
    pub position: Option<DVec2>,
    pub velocity: Option<DVec2>,
    pub file: u32,
    pub line: u32,
}

impl Fix {
    /// Orders fixes by fish, then by moment, and then by keypoint.
    pub(super) fn order(&self, other: &Self) -> Ordering {
        let by_moment = || self.moment.total_cmp(&other.moment);
        self.fish.cmp(&other.fish).then_with(by_moment).then(self.keypoint.cmp(&other.keypoint))
    }
}

/// What tells a file's frames apart.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Clock {
    Frames,
    Times,
    Rows,
    /// Nothing does, so the whole file is a single frame.
    #[default]
    None,
}

/// What the files turned out to hold, for messages and for the account.
#[derive(Default)]
pub(super) struct Findings {
    /// The unit of the positions. Empty if the headings have none.
    pub unit: String,
    pub has_id_column: bool,
    pub has_empty_id_column: bool,
    pub is_wide: bool,
    pub has_times: bool,
    pub has_seconds: bool,
    pub has_depth: bool,
    pub has_species: bool,
    pub has_likelihoods: bool,
    /// Whether positions of -1, -1 have been taken for gaps.
    pub has_marks_of_loss: bool,
    /// How many points were left out for their low likelihood, and how many for having no id.
    pub unlikely_points: usize,
    pub points_without_id: usize,
    /// Sentences on the choices that were made for the user.
    pub remarks: Vec<String>,
}

impl Findings {
    /// Adds a remark unless it is there already, since all files of one tracker give the same ones.
    pub(super) fn remark(&mut self, remark: String) {
        if !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }
}

pub(super) struct Fixes<'a> {
    paths: &'a [PathBuf],
    pub options: &'a TrackOptions,
    pub all: Vec<Fix>,
    pub clock: Clock,
    pub findings: Findings,
    pub roster: Roster,
    /// How many fish there are, once [`Self::finish`] has numbered them.
    pub fish: u32,
}

impl<'a> Fixes<'a> {
    pub(super) fn new(paths: &'a [PathBuf], options: &'a TrackOptions) -> Self {
        let (all, clock, findings, roster) = Default::default();
        Self { paths, options, all, clock, findings, roster, fish: 0 }
    }

    pub(super) fn add_files(
        &mut self,
        files: ReadFile,
        species_table: &mut SpeciesTable,
    ) -> Result<(), SceneError> {
        for (file, path) in (0..).zip(self.paths) {
            let bytes = files(path, MAX_MEGABYTES)?;
            let contents = numpy::read(&bytes, &self.options.hints);
            let text = match contents.map_err(|error| self.error_at(file, NO_LINE.into(), error))? {
                Some(Contents::Positions { values, fish }) => {
                    drop(bytes);
                    self.add_array(file, Positions { values: &values, fish })?;
                    continue;
                }
                Some(Contents::Table(text)) => text,
                None => text_of(path, &bytes)?,
            };
            drop(bytes);
            let added = self.add_table(file, &text, species_table);
            added.map_err(|LineError { line, error }| self.error_at(file, line, error))?;
        }
        Ok(())
    }

    pub(super) fn add_array(&mut self, file: u32, array: Positions) -> Result<(), SceneError> {
        let mut add = || -> Result<(), TableError> {
            self.take_clock_and_unit(file, Clock::Rows, "")?;
            self.check_room_for(array.values.len() / 2)?;
            let unnamed = |nth| self.roster.fish(Identity::Unnamed { file, nth });
            let numbers: Vec<_> = (0..array.fish as u32).map(unnamed).collect::<Result<_, _>>()?;
            for (frame, row) in array.values.chunks(2 * array.fish).enumerate() {
                for (&fish, &position) in numbers.iter().zip(row.as_chunks().0) {
                    let position = Some(DVec2::from_array(position)).filter(|it| it.is_finite());
                    let (moment, position) = (frame as f64, self.scaled(position)?);
                    self.all.push(Fix { moment, fish, position, file, ..Fix::default() });
                }
            }
            Ok(())
        };
        add().map_err(|error| self.error_at(file, NO_LINE.into(), error))
    }

    fn add_table(
        &mut self,
        file: u32,
        text: &str,
        species_table: &mut SpeciesTable,
    ) -> Result<(), LineError> {
        let table = FishTable::open(text, &self.options.hints)?;
        self.take_layout(file, &table).map_err(|error| table.in_header(error))?;
        let columns = &table.columns;
        let mut ids: Vec<_> =
            columns.ids.iter().map(|&it| IdColumn::new(columns.name_of(it))).collect();
        if columns.is_wide() {
            // A wide table names its fish in the header, and those names take the place of a column
            // of ids.
            ids.push(IdColumn::default());
        }
        let first_fix = self.all.len();
        // A list that doubled as it grew would have the system map twice the memory.
        self.all.reserve(text.bytes().filter(|&byte| byte == b'\n').count().min(MAX_FIXES));
        let (mut marked_lost, mut has_other_negatives) = (Vec::new(), false);
        table.for_each(|sighting| {
            let Some(moment) = self.moment_of(&sighting)? else { return Ok(()) };
            self.check_room_for(1)?;
            let min_likelihood = self.options.min_likelihood.unwrap_or(MIN_LIKELIHOOD);
            let is_unlikely = sighting.position != Some(LOST)
                && sighting.likelihood.is_some_and(|own| own < min_likelihood);
            self.findings.unlikely_points +=
                usize::from(is_unlikely && sighting.position.is_some());
            self.findings.has_seconds |= sighting.is_time_of_day;
            let species = sighting.species.map(|name| self.roster.species(name, species_table));
            let fix = Fix {
                moment,
                time: sighting.time,
                // `identify` fills this in, once the whole table shows which column holds the ids.
                fish: 0,
                keypoint: self.roster.keypoint(sighting.keypoint),
                species: species.transpose()?,
                position: self.scaled(sighting.position.filter(|_| !is_unlikely))?,
                velocity: self.scaled(sighting.velocity)?,
                file,
                line: sighting.line as u32,
            };
            match sighting.position.filter(|_| !is_unlikely) {
                Some(LOST) => marked_lost.push(self.all.len()),
                position => {
                    has_other_negatives |= position.is_some_and(|it| it.min_element() < 0.0)
                }
            }
            self.all.push(fix);
            ids.iter_mut().enumerate().for_each(|(nth, column)| column.push(&sighting, nth));
            Ok(())
        })?;
        if has_other_negatives && !marked_lost.is_empty() {
            let remark = "Positions of exactly -1, -1 are kept, since others are negative too";
            self.findings.remark(remark.into());
        } else if !marked_lost.is_empty() {
            marked_lost.into_iter().for_each(|index| self.all[index].position = None);
            self.findings.has_marks_of_loss = true;
        }
        self.identify(file, first_fix, ids).map_err(|error| table.in_header(error))
    }

    /// Assigns each fix of the latest file to its fish. A file with no ids is one fish.
    fn identify(
        &mut self,
        file: u32,
        first_fix: usize,
        ids: Vec<IdColumn>,
    ) -> Result<(), TableError> {
        let has_column = !ids.is_empty();
        let Some((column, remark)) = id_columns::choose(ids, &self.all[first_fix..])? else {
            self.findings.has_empty_id_column |= has_column;
            let fish = self.roster.fish(Identity::Unnamed { file, nth: 0 })?;
            self.all[first_fix..].iter_mut().for_each(|fix| fix.fish = fish);
            return Ok(());
        };
        remark.into_iter().for_each(|remark| self.findings.remark(remark));
        let seen =
            || self.all[first_fix..].iter().zip(&column.fish).filter(|it| it.0.position.is_some());
        let without_id = seen().filter(|(_, fish)| fish.is_none()).count();
        if 2 * without_id > seen().count() {
            let cause = format!("most rows that have a position have no `{}`", column.heading);
            return Err(TableError::with_remedy(
                cause,
                "name another column with --column id=HEADING",
            ));
        }
        self.findings.points_without_id += without_id;

        let mut numbers = vec![0; column.numbers.len()];
        for (name, number_in_file) in column.numbers {
            numbers[number_in_file as usize] = self.roster.fish(Identity::Named(name))?;
        }
        let mut kept = first_fix;
        for (index, fish) in (first_fix..).zip(column.fish) {
            if let Some(fish) = fish {
                self.all[kept] = Fix { fish: numbers[fish as usize], ..self.all[index] };
                kept += 1;
            }
        }
        self.all.truncate(kept);
        Ok(())
    }

    fn take_layout(&mut self, file: u32, table: &FishTable) -> Result<(), TableError> {
        let columns = &table.columns;
        let clock = match (columns.frame, columns.time) {
            (Some(_), _) => Clock::Frames,
            (None, Some(_)) => Clock::Times,
            _ if !columns.ids.is_empty() => Clock::None,
            _ if columns.has_row_for_each_frame() => Clock::Rows,
            _ if self.paths.len() > 1 || self.options.fps.is_some() => Clock::Rows,
            _ => {
                return Err(TableError::with_remedy(
                    "no column gives a frame, a time or an id, so its rows may be fish or frames",
                    "name one with --column frame=HEADING or --column id=HEADING, or give --fps if \
                     they are the frames of one fish",
                ));
            }
        };
        let findings = &mut self.findings;
        findings.has_seconds |= columns.seconds_per_unit.is_some();
        findings.has_depth |= columns.has_depth();
        findings.has_likelihoods |= columns.has_likelihoods();
        findings.has_id_column |= !columns.ids.is_empty();
        findings.is_wide |= columns.is_wide();
        columns.remarks.iter().for_each(|remark| findings.remark(remark.clone()));
        self.take_clock_and_unit(file, clock, columns.unit())
    }

    /// Notes how the first file counts time and what its unit of length is, and refuses a later
    /// file that differs in either.
    fn take_clock_and_unit(
        &mut self,
        file: u32,
        clock: Clock,
        unit: &str,
    ) -> Result<(), TableError> {
        if file == 0 {
            self.clock = clock;
            self.findings.unit = unit.into();
        }
        let first = self.paths[0].display();
        if clock != self.clock {
            return Err(TableError::with_remedy(
                format!("its columns of frame and time are not those of {first}"),
                "choose with --column frame=HEADING, or with --column frame= for none",
            ));
        }
        if unit != self.findings.unit {
            let [own, other] = [unit, &self.findings.unit].map(abridged);
            return Err(format!("its unit is `{own}`, and that of {first} is `{other}`").into());
        }
        Ok(())
    }

    /// The frame number or the time of a row. `None` for a row that has neither that nor a
    /// position.
    fn moment_of(&self, sighting: &Sighting) -> Result<Option<f64>, TableError> {
        let moment = match self.clock {
            Clock::Frames => sighting.frame,
            Clock::Times => sighting.time,
            Clock::Rows => Some(sighting.row as f64),
            Clock::None => Some(0.0),
        };
        match moment {
            None if sighting.position.is_some() => {
                Err("this row has a position, but no frame or time".to_owned().into())
            }
            Some(frame) if self.clock == Clock::Frames && !is_frame_number(frame) => {
                Err(TableError::with_remedy(
                    format!("a frame's number must be whole and 0 or more, unlike {frame}"),
                    "if that is a time, say so with --column frame= --column time=HEADING",
                ))
            }
            // Adding zero turns -0 into 0.
            _ => Ok(moment.map(|moment| moment + 0.0)),
        }
    }

    /// A position or a velocity in the user's unit, with y up.
    fn scaled(&self, vector: Option<DVec2>) -> Result<Option<DVec2>, String> {
        let scale = self.options.scale.unwrap_or(1.0);
        let scale = DVec2::new(scale, if self.options.y_down { -scale } else { scale });
        let scaled = vector.map(|vector| vector * scale);
        if scaled.is_some_and(|scaled| scaled.abs().max_element() > MAX_LENGTH) {
            return Err(format!("it has a length beyond {MAX_LENGTH:e}"));
        }
        Ok(scaled)
    }

    fn check_room_for(&self, more: usize) -> Result<(), String> {
        if self.all.len() + more > MAX_FIXES {
            return Err(format!("it passes the limit of {MAX_FIXES} positions"));
        }
        Ok(())
    }

    /// Checks what only all files together can show, and numbers the fish.
    pub(super) fn finish(&mut self, species_table: &mut SpeciesTable) -> Result<(), SceneError> {
        let in_first_file = |fixes: &Self, error| Err(fixes.error_at(0, NO_LINE.into(), error));
        if self.options.min_likelihood.is_some() && !self.findings.has_likelihoods {
            let cause = "it has no likelihoods for --min-likelihood to go by";
            let remedy = "leave that out, or name their column with --column likelihood=HEADING";
            return in_first_file(self, TableError::with_remedy(cause, remedy));
        }
        if self.all.iter().all(|fix| fix.position.is_none()) {
            return in_first_file(self, self.why_no_position());
        }
        self.findings.has_times = self.all.iter().any(|fix| fix.time.is_some());
        let needs_times = self.findings.has_times && self.options.fps.is_none();
        let untimed = self.all.iter().find(|fix| fix.time.is_none() && fix.position.is_some());
        if let Some(fix) = untimed.filter(|_| needs_times) {
            let cause = "this row has no time that can be read, though others have";
            return Err(
                self.error_in(fix, TableError::with_remedy(cause, "go by the frames with --fps"))
            );
        }
        self.settle_species(species_table).map_err(SceneError::new)?;
        self.fish = self.roster.renumber(&mut self.all);
        Ok(())
    }

    fn why_no_position(&self) -> TableError {
        if self.findings.has_marks_of_loss && self.findings.unlikely_points == 0 {
            let remedy =
                "name the columns that hold them with --column x=HEADING --column y=HEADING";
            return TableError::with_remedy(
                "every position is -1, -1, which marks a lost fish",
                remedy,
            );
        }
        if self.findings.unlikely_points == 0 {
            return "no row has a position".to_owned().into();
        }
        let min_likelihood = self.options.min_likelihood.unwrap_or(MIN_LIKELIHOOD);
        let cause = format!("every point's likelihood is below {min_likelihood}");
        TableError::with_remedy(cause, "to use them all the same, lower --min-likelihood")
    }

    fn settle_species(&mut self, species_table: &mut SpeciesTable) -> Result<(), String> {
        let has_species = self.all.iter().any(|fix| fix.species.is_some());
        self.findings.has_species = has_species;
        let lacks_one = |fix: &&mut Fix| fix.species.is_none() && fix.position.is_some();
        for fix in self.all.iter_mut().filter(lacks_one).filter(|_| has_species) {
            fix.species = Some(self.roster.species(UNNAMED, species_table)?);
        }
        Ok(())
    }

    /// An error in the row that a fix came from.
    pub(super) fn error_in(&self, fix: &Fix, error: TableError) -> SceneError {
        self.error_at(fix.file, fix.line.into(), error)
    }

    fn error_at(
        &self,
        file: u32,
        line: u64,
        TableError { cause, remedy }: TableError,
    ) -> SceneError {
        SceneError::new(format!("{}: {cause}", self.place(file, line))).with_remedy(remedy)
    }

    pub(super) fn place(&self, file: u32, line: u64) -> String {
        let path = self.paths[file as usize].display();
        if line == u64::from(NO_LINE) { path.to_string() } else { format!("{path}, line {line}") }
    }
}

pub(super) fn is_frame_number(number: f64) -> bool {
    number.fract() == 0.0 && (0.0..1e15).contains(&number)
}
