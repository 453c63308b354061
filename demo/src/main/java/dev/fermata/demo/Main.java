package dev.fermata.demo;

import dev.fermata.KeyboardInterrupt;
import dev.fermata.Loop;
import dev.fermata.demo.camera.CameraStation;

/** Runs the demo that the arguments name. */
public final class Main {
    private static final String USAGE = """
            Usage: mvn -q compile exec:java [-Dexec.args="ARGUMENTS"]

              [camera]            a camera station with a simulated sensor, for a few seconds
              [camera] --forever  the same, until Ctrl-C
              --help              this text
            """;

    private static final int EXIT_USAGE = 2;
    private static final int EXIT_INTERRUPTED = 130;

    private Main() {}

    /** Exits with 2 for unknown arguments and, as shells expect, with 130 after Ctrl-C. */
    public static void main(String[] args) {
        String arguments = String.join(" ", args);
        try {
            switch (arguments) {
                case "", "camera" -> camera(CameraStation.SHORT_SHIFT);
                case "--forever", "camera --forever" -> camera(CameraStation.FOREVER);
                case "--help" -> System.out.print(USAGE);
                default -> {
                    System.err.print("Unknown arguments: " + arguments + "\n" + USAGE);
                    System.exit(EXIT_USAGE);
                }
            }
        } catch (KeyboardInterrupt e) {
            System.out.println("\nInterrupted.");
            System.exit(EXIT_INTERRUPTED);
        }
    }

    private static void camera(long snapshots) {
        System.out.println("A camera station with a simulated sensor");
        Loop.create().run(new CameraStation(System.out).operate(snapshots));
    }
}
