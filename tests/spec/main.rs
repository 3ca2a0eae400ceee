//! The IR, the legacy spec with its residue and report, and the commands that read a spec.

#[path = "../common/mod.rs"]
mod common;

mod baseline;
mod command;
mod compatible;
mod correct;
mod explain;
mod faults;
mod golden;
mod histories;
mod history_stays;
mod installed;
mod kills;
mod layers;
mod library;
mod lift;
mod manual;
mod model;
mod packages;
mod pipeline;
mod random;
mod real_data;
mod releases;
mod renames;
mod report;
mod scale;
mod seeded;
mod stored;
mod support;
mod translation;
mod uncreatable;
mod whose_files;
