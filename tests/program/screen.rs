//! A virtual screen with a mouse and a keyboard. Needs Xvfb, xdotool and ImageMagick.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::read_png;

/// A process that ends with the test, however the test ends.
pub struct Process(pub Child);

impl Process {
    /// Its resident memory, which with a software driver includes the GPU's.
    pub fn kilobytes(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id())).unwrap();
        let mut words = status.split_whitespace().skip_while(|&word| word != "VmRSS:");
        words.nth(1).expect("the program has ended").parse().unwrap()
    }

    pub fn megabytes(&self) -> u64 {
        self.kilobytes() / 1024
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Screen {
    pub display: String,
    _server: Process,
}

impl Screen {
    pub fn start() -> Self {
        let mut xvfb = Command::new("Xvfb");
        // It is a little higher than the window, so that the pointer can leave that.
        xvfb.args(["-displayfd", "1", "-noreset", "-screen", "0", "1280x730x24"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = Process(xvfb.spawn().expect("Xvfb is missing; see CONTRIBUTING.md"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self { display: format!(":{}", number.trim()), _server: server }
    }

    fn output(&self, program: &str, args: &str) -> Vec<u8> {
        let output = Command::new(program)
            .args(args.split_whitespace())
            .env("DISPLAY", &self.display)
            .output();
        output.unwrap_or_else(|_| panic!("{program} is missing; see CONTRIBUTING.md")).stdout
    }

    /// Runs one chain of xdotool commands.
    pub fn run(&self, commands: &str) {
        let status = Command::new("xdotool")
            .args(commands.split_whitespace())
            .env("DISPLAY", &self.display)
            .status();
        assert!(status.unwrap().success(), "xdotool {commands}");
    }

    /// Runs xdotool commands, and leaves a software driver time to draw a frame after each.
    pub fn act(&self, commands: &[&str]) {
        for command in commands {
            self.run(command);
            sleep(Duration::from_millis(300));
        }
    }

    /// Starts a program on this screen, and gives its window the keyboard.
    pub fn open(&self, mut command: Command) -> Process {
        let process = Process(command.env("DISPLAY", &self.display).spawn().unwrap());
        self.focus_window();
        process
    }

    pub fn wait_for_panels(&self) {
        const SELECTED_TOOL: [u8; 3] = [24, 104, 128];
        wait_until("the panels are drawn", || {
            self.count_pixels("450x44+0+673", |pixel| pixel == SELECTED_TOOL) > 100
        });
    }

    pub fn focus_window(&self) {
        wait_until("a window opens", || {
            !self.output("xdotool", "search --onlyvisible --name Shoal").is_empty()
        });
        self.act(&["search --onlyvisible --name Shoal windowmove 0 0 windowfocus"]);
    }

    /// A PNG of an area, which is given as `WIDTHxHEIGHT+LEFT+TOP`.
    pub fn screenshot(&self, area: &str) -> Vec<u8> {
        self.output("import", &format!("-silent -window root -crop {area} PNG24:-"))
    }

    /// How many pixels of such an area have some colour.
    pub fn count_pixels(&self, area: &str, has_colour: impl Fn([u8; 3]) -> bool) -> usize {
        let (_, pixels) = read_png(&self.screenshot(area));
        pixels.into_iter().filter(|&pixel| has_colour(pixel)).count()
    }
}

pub fn wait_until(what: &str, holds: impl FnMut() -> bool) {
    assert!(holds_in_time(holds), "gave up waiting until {what}");
}

/// Asks again and again until something holds, or until even a very busy machine would have got there.
pub fn holds_in_time(mut holds: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + Duration::from_secs(90);
    while !holds() {
        if Instant::now() > deadline {
            return false;
        }
        sleep(Duration::from_millis(100));
    }
    true
}
