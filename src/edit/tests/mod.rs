mod basics;
mod drawing;
mod time;
