package dev.fermata.demo.camera;

import static dev.fermata.Asyncio.getEventLoop;

import java.io.PrintStream;
import java.util.Locale;

/** Prints what happens, stamped with the loop's clock, be it real or virtual. */
final class Story {
    private final PrintStream out;

    Story(PrintStream out) {
        this.out = out;
    }

    void chapter(String title) {
        out.println();
        out.println(title);
    }

    void tell(String who, String what) {
        double seconds = getEventLoop().time().toMillis() / 1000.0;
        out.println(String.format(Locale.ROOT, "%6.2f s  %-8s  %s", seconds, who, what));
    }
}
