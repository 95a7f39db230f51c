//! The kernels, and their compilation.
//!
//! An array stays in registers only if all its indices are constants, and WGSL cannot ask for a loop to be
//! unrolled. So the sources are Jinja templates, in which a `{% for %}` is an unrolled loop.

use minijinja::{Environment, UndefinedBehavior, Value, context};
use mq_field::Gf2e32;
use mq_field::gf2e32::{Basis, Method, Subfield};

use crate::bilinear::{BILINEAR, KARATSUBA, ones};
use crate::system::{few, many};

/// The threads in a workgroup, where they do not work together.
pub(crate) const THREADS: usize = 128;

macro_rules! sources {
    ($($name:ident),*) => {
        [$((stringify!($name), include_str!(concat!("shaders/", stringify!($name), ".wgsl")))),*]
    };
}

const SOURCES: &[(&str, &str)] = &sources![
    batch,
    bitsliced,
    combine,
    elementwise,
    expand,
    few,
    planes,
    polynomial,
    product,
    select,
    slice,
    tower,
    words
];

/// An entry point of a source.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(crate) struct Kernel {
    source: &'static str,
    entry: &'static str,
    /// Whether the tower multiplies by a table.
    uses_table: bool,
}

impl Kernel {
    pub(crate) const fn new(source: &'static str, entry: &'static str) -> Self {
        Self { source, entry, uses_table: false }
    }

    pub(crate) const fn with_table(self) -> Self {
        Self { uses_table: true, ..self }
    }

    fn wgsl(self) -> Result<String, minijinja::Error> {
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        templates.add_function("ones", |mask: u32| Value::from_iter(ones(mask)));
        SOURCES.iter().try_for_each(|(name, source)| templates.add_template(name, source))?;
        let tower = Method::new(Subfield::Gf256, Basis::Polynomial);
        let list = |words: &[u32]| Value::from_iter(words.iter().copied());
        templates.get_template(self.source)?.render(context! {
            THREADS,
            SUMMERS => few::SUMMERS,
            STRIP => few::STRIP,
            GROUP => many::GROUP,
            TILE => many::TILE,
            KARATSUBA => list(&KARATSUBA),
            NODE_BITS => list(BILINEAR.node_bits.as_flattened()),
            WEIGHTS => list(&BILINEAR.weights),
            TO_TOWER => Value::from_iter((0..32).map(|bit| tower.encode(Gf2e32::new(1 << bit)))),
            FROM_TOWER => Value::from_iter((0..32).map(|bit| tower.decode(1 << bit).bits())),
            USES_TABLE => self.uses_table,
        })
    }

    pub(crate) fn compile(self, device: &wgpu::Device) -> wgpu::ComputePipeline {
        let wgsl = self.wgsl().expect("the templates are our own");
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(self.source),
            source: wgpu::ShaderSource::Wgsl(wgsl.into()),
        });
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(self.source),
            layout: None,
            module: &module,
            entry_point: Some(self.entry),
            compilation_options: wgpu::PipelineCompilationOptions {
                // No kernel reads it before writing it.
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    }
}
