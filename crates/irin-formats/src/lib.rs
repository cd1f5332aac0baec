//! Tables in and out of CSV, xlsx and Parquet files, for irin.
