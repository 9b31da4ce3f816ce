//! Reads NumPy's files: a `.npy` holds one array, and a `.npz` is a zip archive of several.
//!
//! Nothing is ever unpickled, since a pickle can run any code.

use std::io::{self, BufReader, Cursor, Read};

use npyz::{DType, Deserialize, NpyFile, NpyHeader, TypeChar};
use zip::ZipArchive;

use super::fixes::MAX_FIXES;
use crate::text::abridged;
use crate::text::table::{Hints, TableError, folded, listed};

const NPY_MAGIC: &[u8] = b"\x93NUMPY";
const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const HDF5_MAGIC: &[u8] = b"\x89HDF";
/// Limits on an array's header, which for a plain array has about 128 bytes and two opening
/// brackets. Without them the library would allocate whatever length a file claims, and parse
/// brackets to any depth.
const MAX_HEADER_BYTES: usize = 1024;
const MAX_HEADER_BRACKETS: usize = 4;
const MAX_ARRAYS: usize = 1000;
/// The most numbers that are taken from one file.
const MAX_VALUES: u64 = 2 * MAX_FIXES as u64;
/// If several arrays have the right shape, the one with one of these names holds the positions.
const USUAL_NAMES: [&str; 4] = ["trajectories", "positions", "position", "tracks"];
/// The names of the arrays that are read from the tracker TRex, without any suffix from `#` on.
const TREX_COLUMNS: [&str; 7] = ["frame", "time", "missing", "x", "y", "vx", "vy"];

/// Frames × fish × 2 numbers, with the last index changing fastest. There is at least one fish.
#[derive(Clone, Copy)]
pub(super) struct Positions<'a> {
    pub values: &'a [f64],
    pub fish: usize,
}

pub(super) enum Contents {
    /// The parts of a [`Positions`].
    Positions { values: Vec<f64>, fish: usize },
    /// TRex's arrays are the columns of the CSV that it also writes, and so are read as that text.
    Table(String),
}

/// Reads a `.npy` or `.npz` file. Returns `None` if the bytes are neither.
pub(super) fn read(bytes: &[u8], hints: &Hints) -> Result<Option<Contents>, TableError> {
    if bytes.starts_with(NPY_MAGIC) {
        check_no_hints(hints)?;
        positions_in(open(bytes)?).map(Some)
    } else if bytes.starts_with(ZIP_MAGIC) {
        Archive::open(bytes)?.contents(hints).map(Some)
    } else if bytes.starts_with(HDF5_MAGIC) {
        Err(TableError::with_remedy(
            "it is an HDF5 file, which Shoal does not read",
            "export the tracks as CSV, or open it in Python and give shoal.measure an array of \
             frames × fish × 2",
        ))
    } else {
        Ok(None)
    }
}

pub(super) fn check_no_hints(hints: &Hints) -> Result<(), TableError> {
    if hints.columns.is_empty() && hints.keypoint.is_none() {
        return Ok(());
    }
    let cause = "an array of positions has no columns or keypoints to choose from";
    Err(TableError::with_remedy(cause, "leave out --column and --keypoint"))
}

/// Reads an array's header, and leaves its values to be read.
fn open(mut source: impl Read) -> Result<NpyFile<impl Read>, TableError> {
    let mut start = Vec::new();
    source.by_ref().take(MAX_HEADER_BYTES as u64).read_to_end(&mut start).map_err(damaged)?;
    // The header's length follows the version, in two bytes in version 1 and in four since.
    let length_bytes = if start.get(NPY_MAGIC.len()) == Some(&1) { 8..10 } else { 8..12 };
    let text_start = length_bytes.end;
    let length = start.get(length_bytes).unwrap_or_default();
    let length = length.iter().rfold(0, |sum, &byte| (sum << 8) | usize::from(byte));
    let text = start.get(text_start..).and_then(|rest| rest.get(..length));
    let text = text.ok_or_else(|| damaged("its header is cut short or too long"))?;
    if text.iter().filter(|byte| b"([{".contains(byte)).count() > MAX_HEADER_BRACKETS {
        return Err(not_numbers());
    }
    NpyFile::new(BufReader::new(Cursor::new(start).chain(source))).map_err(damaged)
}

fn positions_in(array: NpyFile<impl Read>) -> Result<Contents, TableError> {
    if array.uses_pickled_array() {
        return Err(TableError::with_remedy(
            "it holds pickled Python objects, as idtracker.ai's .npy does, and Shoal never \
             unpickles, since that can run any code",
            "use the tracker's CSV or, if you trust the file, save its array alone: \
             numpy.save('plain.npy', numpy.load(FILE, allow_pickle=True).item()['trajectories'])",
        ));
    }
    let strides = array.strides().to_vec();
    let (frames, fish, [frame_stride, fish_stride, axis_stride]) = match *array.shape() {
        [frames, fish, 2] => (frames, fish, [strides[0], strides[1], strides[2]]),
        [frames, 2] => (frames, 1, [strides[0], 0, strides[1]]),
        ref shape => {
            let cause = format!("its array is {}, and not frames × fish × 2", shape_text(shape));
            return Err(TableError::with_remedy(cause, "reshape it so, with nan for each gap"));
        }
    };
    if frames == 0 || fish == 0 {
        return Err("its array is empty".to_owned().into());
    }
    let stored = values_of(array)?;
    // An array may be stored in C's order or in Fortran's, and its strides cover both.
    let mut values = Vec::with_capacity(stored.len());
    for frame in 0..frames {
        for nth in 0..fish {
            let x = frame * frame_stride + nth * fish_stride;
            values.extend([x, x + axis_stride].map(|index| stored[index as usize]));
        }
    }
    Ok(Contents::Positions { values, fish: fish as usize })
}

/// All values of an array, in the order in which they are stored.
fn values_of(array: NpyFile<impl Read>) -> Result<Vec<f64>, TableError> {
    fn read_as<T: Deserialize>(
        array: NpyFile<impl Read>,
        convert: fn(T) -> f64,
    ) -> Result<Vec<f64>, TableError> {
        let values = array.data().map_err(|_| not_numbers())?.map(|value| value.map(convert));
        values.collect::<io::Result<_>>().map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => damaged("it ends before its array does"),
            _ => damaged(error),
        })
    }
    check_size(array.shape())?;
    let DType::Plain(kind) = array.dtype() else { return Err(not_numbers()) };
    match (kind.type_char(), kind.size_field()) {
        (TypeChar::Float, 8) => read_as::<f64>(array, f64::from),
        (TypeChar::Float, 4) => read_as::<f32>(array, f64::from),
        (TypeChar::Int, 8) => read_as::<i64>(array, |value| value as f64),
        (TypeChar::Int, 4) => read_as::<i32>(array, f64::from),
        (TypeChar::Int, 2) => read_as::<i16>(array, f64::from),
        (TypeChar::Int, 1) => read_as::<i8>(array, f64::from),
        (TypeChar::Uint, 8) => read_as::<u64>(array, |value| value as f64),
        (TypeChar::Uint, 4) => read_as::<u32>(array, f64::from),
        (TypeChar::Uint, 2) => read_as::<u16>(array, f64::from),
        (TypeChar::Uint, 1) => read_as::<u8>(array, f64::from),
        (TypeChar::Bool, 1) => read_as::<bool>(array, f64::from),
        _ => Err(not_numbers()),
    }
}

fn check_size(shape: &[u64]) -> Result<(), String> {
    if shape.iter().fold(1, |count, &length| length.saturating_mul(count)) > MAX_VALUES {
        return Err(format!("its {} numbers pass the limit of {MAX_VALUES}", shape_text(shape)));
    }
    Ok(())
}

/// One array of an archive.
struct Member {
    index: usize,
    name: String,
    header: NpyHeader,
}

struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self, TableError> {
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if zip.len() > MAX_ARRAYS {
            return Err(format!("it passes the limit of {MAX_ARRAYS} arrays").into());
        }
        Ok(Self(zip))
    }

    fn array(&mut self, index: usize) -> Result<NpyFile<impl Read>, TableError> {
        open(self.0.by_index(index).map_err(damaged)?)
    }

    /// Lists the archive's arrays, except those of records, which cannot hold positions.
    fn members(&mut self) -> Result<Vec<Member>, TableError> {
        let mut members = Vec::new();
        for index in 0..self.0.len() {
            let name = self.0.name_for_index(index).and_then(Result::ok).unwrap_or_default();
            let Some(name) = name.strip_suffix(".npy").map(str::to_owned) else { continue };
            match self.array(index) {
                Ok(array) => members.push(Member { index, name, header: array.header().clone() }),
                Err(error) if error == not_numbers() => {}
                Err(error) => return Err(error),
            }
        }
        if members.is_empty() {
            let cause = "it is a zip archive or a spreadsheet, with no array of numbers in it";
            return Err(TableError::with_remedy(cause, "unpack it, or save the sheet as CSV"));
        }
        Ok(members)
    }

    fn contents(&mut self, hints: &Hints) -> Result<Contents, TableError> {
        let members = self.members()?;
        let with_shape = |test: fn(&[u64]) -> bool| -> Vec<_> {
            members.iter().filter(|member| test(member.header.shape())).collect()
        };
        let mut fitting = with_shape(|shape| matches!(shape, [_, _, 2]));
        if fitting.is_empty() {
            if let Some(table) = self.table_of(with_shape(|shape| shape.len() == 1), hints)? {
                return Ok(Contents::Table(table));
            }
            fitting = with_shape(|shape| matches!(shape, [_, 2]));
        }
        if fitting.is_empty() && members.len() == 1 {
            // Reading the only array gives the message that says what is wrong with it.
            fitting.extend(&members);
        }
        if fitting.is_empty() {
            let names = listed(members.iter().map(|member| member.name.as_str()));
            return Err(format!("none of its arrays, {names}, is frames × fish × 2").into());
        }
        check_no_hints(&Hints { keypoint: None, ..hints.clone() })?;
        let index = choose_array(&fitting, hints.keypoint.as_deref())?;
        positions_in(self.array(index)?)
    }

    /// Writes one-dimensional arrays as the columns of a CSV text. Returns `None` if none of them
    /// is an x coordinate.
    fn table_of(
        &mut self,
        mut columns: Vec<&Member>,
        hints: &Hints,
    ) -> Result<Option<String>, TableError> {
        let quantity = |member: &Member| folded(member.name.split('#').next().unwrap_or_default());
        let is_named_by_user = |member: &Member| {
            hints.columns.iter().any(|(_, heading)| folded(heading) == folded(&member.name))
        };
        let x = columns.iter().find(|it| quantity(it) == "x" || is_named_by_user(it));
        let Some(rows) = x.map(|x| x.header.len()) else { return Ok(None) };
        columns.retain(|member| {
            let is_known = TREX_COLUMNS.contains(&quantity(member).as_str());
            member.header.len() == rows && (is_known || is_named_by_user(member))
        });
        check_size(&[rows, columns.len() as u64])?;
        let values = columns.iter().map(|member| values_of(self.array(member.index)?));
        let values: Vec<_> = values.collect::<Result<_, _>>()?;

        let mut table = csv::Writer::from_writer(Vec::new());
        table.write_record(columns.iter().map(|member| &member.name)).map_err(damaged)?;
        let mut record = Vec::new();
        for row in 0..rows as usize {
            record.clear();
            record.extend(values.iter().map(|column| column[row]));
            table.serialize(&record).map_err(damaged)?;
        }
        String::from_utf8(table.into_inner().map_err(damaged)?).map(Some).map_err(damaged)
    }
}

/// The index of the array that holds the positions, of those whose shape would do.
fn choose_array(fitting: &[&Member], wanted: Option<&str>) -> Result<usize, TableError> {
    let is_meant = |member: &&&Member| match wanted {
        Some(wanted) => folded(&member.name) == folded(wanted),
        None => fitting.len() == 1 || USUAL_NAMES.contains(&folded(&member.name).as_str()),
    };
    if let [only] = fitting.iter().filter(is_meant).collect::<Vec<_>>()[..] {
        return Ok(only.index);
    }
    let names = listed(fitting.iter().map(|member| member.name.as_str()));
    Err(TableError::with_remedy(
        format!("its positions may be {names}"),
        "choose with --keypoint NAME",
    ))
}

fn shape_text(shape: &[u64]) -> String {
    if shape.is_empty() {
        return "a single value".into();
    }
    abridged(&shape.iter().map(u64::to_string).collect::<Vec<_>>().join(" × "))
}

fn not_numbers() -> TableError {
    let cause = "its array does not hold plain numbers of 32 or 64 bits";
    TableError::with_remedy(cause, "save it as an array of floats")
}

fn damaged(error: impl ToString) -> TableError {
    let cause = error.to_string();
    format!("the file is damaged: {}", abridged(cause.lines().next().unwrap_or_default())).into()
}
