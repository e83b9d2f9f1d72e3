// node rp2040.js PROGRAM.bin LOOKS: runs it until it traps or has looked at the clock that often, and prints its writes.
// On SPI a write is a command and its data, as GP16 tells them apart.
// Each byte sent to UART0 marks the cycle count, and each sent to UART1 is a look at the clock.
import { readFileSync } from "node:fs";
import { Simulator } from "rp2040js";

const program = readFileSync(process.argv[2]);
const mostLooks = Number(process.argv[3]) || Infinity;
const mcu = new Simulator().rp2040;
const [bus] = mcu.i2c;
const seen = { writes: [], marks: [] };
let write;
let looks = 0;
let running = true;

const startWrite = (to) => seen.writes.push((write = { ...to, looks, bytes: [] }));
bus.onConnect = (address) => {
  startWrite({ address });
  bus.completeConnect(true);
};
bus.onWriteByte = (byte) => {
  write.bytes.push(byte);
  bus.completeWrite(true);
};
bus.onStop = () => bus.completeStop();
mcu.spi[0].onTransmit = (byte) => {
  if (mcu.sio.gpioValue & (1 << 16)) {
    write.bytes.push(byte);
  } else {
    startWrite({ command: byte });
  }
  mcu.spi[0].completeTransmit(0);
};
mcu.uart[0].onByte = () => seen.marks.push(mcu.core.cycles);
mcu.uart[1].onByte = () => (running = ++looks < mostLooks);
mcu.onBreak = () => (running = false);

mcu.sram.set(program);
mcu.core.SP = program.readUInt32LE(0);
mcu.core.PC = program.readUInt32LE(4) & ~1;
for (let left = 500e6; running; left--) {
  if (left === 0) throw new Error("the program does not end");
  mcu.core.executeInstruction();
}
for (const each of seen.writes) each.bytes = Buffer.from(each.bytes).toString("hex");
console.log(JSON.stringify(seen));
