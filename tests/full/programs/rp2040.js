// node rp2040.js PROGRAM.bin WRITES: runs it until it traps or has made that many writes, and prints them.
// On SPI a write is a command and its data, as GP16 tells them apart.
// Each byte sent to the UART marks the cycle count.
import { readFileSync } from "node:fs";
import { Simulator } from "rp2040js";

const program = readFileSync(process.argv[2]);
const mostWrites = Number(process.argv[3]) || Infinity;
const mcu = new Simulator().rp2040;
const [bus] = mcu.i2c;
const seen = { writes: [], marks: [] };
let write;
let running = true;

const endWrite = () => {
  if (write) running = seen.writes.push({ ...write, bytes: Buffer.from(write.bytes).toString("hex") }) < mostWrites;
};
bus.onConnect = (address) => {
  write = { address, bytes: [] };
  bus.completeConnect(true);
};
bus.onWriteByte = (byte) => {
  write.bytes.push(byte);
  bus.completeWrite(true);
};
bus.onStop = () => {
  endWrite();
  bus.completeStop();
};
mcu.spi[0].onTransmit = (byte) => {
  if (mcu.sio.gpioValue & (1 << 16)) {
    write.bytes.push(byte);
  } else {
    endWrite();
    write = { command: byte, bytes: [] };
  }
  mcu.spi[0].completeTransmit(0);
};
mcu.uart[0].onByte = () => seen.marks.push(mcu.core.cycles);
mcu.onBreak = () => (running = false);

mcu.sram.set(program);
mcu.core.SP = program.readUInt32LE(0);
mcu.core.PC = program.readUInt32LE(4) & ~1;
for (let left = 500e6; running; left--) {
  if (left === 0) throw new Error("the program does not end");
  mcu.core.executeInstruction();
}
console.log(JSON.stringify(seen));
