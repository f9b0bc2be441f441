//! UDP between two processes on this machine, made as bad as a real network on purpose.

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, UdpSocket};
use std::time::{Duration, Instant};

use ggrs::{Message, NonBlockingSocket};
use samehit::Digest;

#[derive(Clone, Copy)]
pub struct Faults {
    pub delay: Duration,
    pub loss_percent: u64,
}

pub struct Link {
    socket: UdpSocket,
    faults: Faults,
    dice: Digest,
    delayed: VecDeque<(Instant, Vec<u8>)>,
}

impl Link {
    /// Prints the port, which the system picks if it is 0, and waits for the other peer.
    pub fn host(port: u16, faults: Faults) -> io::Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, port))?;
        println!("waiting on port {}", socket.local_addr()?.port());
        socket.connect(socket.peek_from(&mut [0; 4096])?.1)?;
        Self::over(socket, faults)
    }

    pub fn join(port: u16, faults: Faults) -> io::Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.connect((Ipv4Addr::LOCALHOST, port))?;
        Self::over(socket, faults)
    }

    fn over(socket: UdpSocket, faults: Faults) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        let dice = *Digest::new().add(&socket.local_addr()?.port());
        Ok(Self { socket, faults, dice, delayed: VecDeque::new() })
    }
}

/// There is one other peer, so it needs no address.
impl NonBlockingSocket<()> for Link {
    fn send_to(&mut self, message: &Message, _: &()) {
        if self.dice.add(&0u8).finish() % 100 >= self.faults.loss_percent
            && let Ok(packet) = bincode::serialize(message)
        {
            self.delayed.push_back((Instant::now() + self.faults.delay, packet));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<((), Message)> {
        while let Some((_, packet)) = self.delayed.pop_front_if(|(due, _)| *due <= Instant::now()) {
            // A packet that cannot be sent is one more that is lost, and GGRS sends it again.
            let _ = self.socket.send(&packet);
        }
        let (mut packet, mut messages) = ([0; 4096], Vec::new());
        while let Ok(len) = self.socket.recv(&mut packet) {
            messages.extend(bincode::deserialize(&packet[..len]).map(|message| ((), message)));
        }
        messages
    }
}
