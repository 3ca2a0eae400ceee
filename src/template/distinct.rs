//! Reduces faults to one for each mistake, even if the mistake breaks several rules or shows in several places or
//! regions.

use foldhash::{HashMap, HashSet};

use super::codes::{self, FindingCode};
use super::finding::{Fault, REGIONS, enumerate};
use crate::base::text;

/// The codes of faults in a single value, from most to least informative. Only the best one is reported for a value.
const OF_A_VALUE: [FindingCode; 8] = [
    codes::WRONG_TYPE,
    codes::INVALID_DYNAMIC_REFERENCE,
    codes::WRONG_IDENTIFIER,
    codes::VALUE_NOT_ALLOWED,
    codes::OUT_OF_RANGE,
    codes::WRONG_LENGTH,
    codes::FORMAT_MISMATCH,
    codes::PATTERN_MISMATCH,
];

/// The codes of faults whose cause is outside the place where they show. Each is reported only at its first place.
const OF_A_TEMPLATE: [FindingCode; 2] = [codes::MISSING_TRANSFORM, codes::FAULTY_SCHEMA];

/// Drops each fault that describes the same mistake as another fault. The input is sorted, and the order is kept.
pub(super) fn mistakes(mut faults: Vec<Fault>) -> Vec<Fault> {
    let rank = |fault: &Fault| Some((fault.severity, OF_A_VALUE.iter().position(|code| *code == fault.code)?));
    let mut best = HashMap::default();
    for (place, rank) in faults.iter().filter_map(|fault| Some((fault.place, rank(fault)?))) {
        best.entry(place).and_modify(|best| *best = rank.min(*best)).or_insert(rank);
    }
    // If a refused text has a forgotten `Fn::Sub`, that warning becomes the hint of the other fault.
    let mut causes = HashMap::default();
    faults.retain(|fault| {
        let is_cause = fault.code == codes::MISSING_SUB && best.contains_key(&fault.place);
        causes.extend(is_cause.then(|| (fault.place, fault.message.clone())));
        !is_cause
    });
    faults.retain(|fault| rank(fault).is_none_or(|rank| best[&fault.place] == rank));

    let (mut judged, mut said, mut subjects) = (HashSet::default(), HashSet::default(), HashSet::default());
    let mut kept = Vec::new();
    for fault in faults {
        // All uses of a YAML alias share the spans of its anchor, so a fault inside it is reported once.
        let mut is_new = said.insert((fault.place.span, fault.code.code, fault.message.clone()));
        is_new &= rank(&fault).is_none() || judged.insert(fault.place);
        let place = Some(fault.place).filter(|_| !OF_A_TEMPLATE.contains(&fault.code));
        let about = || fault.about.iter().map(|subject| (place, fault.severity, fault.code.code, subject.clone()));
        if is_new && about().all(|subject| !subjects.contains(&subject)) {
            subjects.extend(about());
            let cause = causes.remove(&fault.place);
            kept.push(fault.hint(cause));
        }
    }
    kept
}

/// Merges the faults of each region, and adds to each message the regions in which it applies. The region is `None` for
/// schemas that belong to no single region.
pub(super) fn across_regions(by_region: Vec<(Option<&str>, Vec<Fault>)>) -> Vec<Fault> {
    let count = by_region.len();
    let mut regions: std::collections::BTreeMap<Fault, Vec<String>> = Default::default();
    for (region, faults) in by_region {
        faults.into_iter().for_each(|fault| regions.entry(fault).or_default().extend(region.map(str::to_owned)));
    }
    let key = |fault: &Fault| (fault.place, fault.code.code);
    let errors: HashSet<_> = regions.keys().filter(|fault| fault.is_error()).map(key).collect();
    regions.retain(|fault, _| fault.is_error() || count == 1 || !errors.contains(&key(fault)));
    let placed = |(mut fault, regions): (Fault, Vec<String>)| {
        let is_everywhere = regions.is_empty() || regions.len() == count;
        let place = match regions.len() {
            0 => String::new(),
            3.. if is_everywhere => format!(" in any of the {}", text::count(count, "region")),
            _ => format!(" in {}", enumerate(regions, "and")),
        };
        if fault.message.contains(REGIONS) {
            fault.message = fault.message.replace(REGIONS, &place);
        } else if !is_everywhere {
            fault.message = format!("{} ({})", fault.message, place.trim_start());
        }
        fault
    };
    let mut faults: Vec<Fault> = regions.into_iter().map(placed).collect();
    // The notice that checking stopped early goes last.
    faults.sort_by_key(|fault| fault.code == codes::TOO_COMPLEX && fault.place.id == 0);
    faults
}
