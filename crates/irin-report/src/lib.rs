//! Figures, reports and the workbench, for irin.
