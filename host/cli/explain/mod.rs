//! `crossfeed explain`.

pub mod flow;
pub mod part;

#[derive(clap::Subcommand)]
pub enum Explain {
    Flow(flow::Args),
    Part(part::Args),
}
