package dev.fermata.demo.camera;

/** A picture, of which the simulation keeps only the number. */
record Frame(long number) {
    @Override
    public String toString() {
        return "frame " + number;
    }
}
