mod classic;
mod full_scan;
