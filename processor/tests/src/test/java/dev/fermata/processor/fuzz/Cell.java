package dev.fermata.processor.fuzz;

import java.util.Arrays;

/** A mutable object for generated programs, with a field of most types. Its text shows when it was converted. */
public class Cell {
    public final byte[] bytes = {1, 127};
    public final String[] texts = {"x", "y"};
    public int number;
    public long wide;
    public byte small = 100;
    public char letter = 'a';
    public double real;
    public boolean flag;
    public Integer boxed = 127;
    public String text;
    public Object anything;

    public final class Part {
        private final int offset;

        public Part(int offset) {
            this.offset = offset;
        }

        @Override
        public String toString() {
            return "part " + (number + offset);
        }
    }

    public Cell(int number) {
        this(number, "t");
    }

    public Cell(int number, String text) {
        this.number = number;
        this.text = text;
        Script.say("new", number);
    }

    /** Programs call it on an instance, which must be evaluated and may be null. */
    public static int twice(int value) {
        return 2 * value;
    }

    public int add(int amount) {
        number += amount;
        return Script.now(number);
    }

    public int add(long first, long second) {
        return add((int) (first - second));
    }

    public Cell with(int value) {
        number = value;
        return this;
    }

    @Override
    public String toString() {
        int rest = Arrays.deepHashCode(new Object[] {bytes, texts, wide, small, letter, real, flag, boxed, text});
        return "<" + number + (anything instanceof String ? anything : "") + "/" + Integer.toHexString(rest) + ">";
    }
}
