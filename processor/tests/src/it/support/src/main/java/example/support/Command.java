package example.support;

import static com.google.common.truth.Truth.assertWithMessage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A program that has run, with everything that it printed. */
public record Command(List<String> words, int status, String printed) {
    /** The JDK that runs the test. */
    public static final Path JDK = Path.of(System.getProperty("java.home"));

    /** Options for a JVM that ends within seconds. */
    public static final String SHORT_LIVED = "-XX:TieredStopAtLevel=1";

    /** Runs it in the folder, with the JDK that runs the test. A word that is a list counts as its elements. */
    public static Command run(Path folder, Object... words) throws IOException {
        return runWith(JDK, folder, words);
    }

    public static Command runWith(Path jdk, Path folder, Object... words) throws IOException {
        List<String> command = new ArrayList<>();
        for (Object word : words) {
            (word instanceof List<?> several ? several : List.of(word)).forEach(one -> command.add(one.toString()));
        }
        Path log = Files.createTempFile("command", ".log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("JAVA_HOME", jdk.toString());
        builder.environment().merge("PATH", jdk.resolve("bin").toString(), (old, bin) -> bin + ":" + old);
        // A build of a few files is over before the optimising compiler could pay for itself.
        builder.environment().merge("MAVEN_OPTS", SHORT_LIVED, (old, added) -> old + " " + added);
        Process process = builder.start();
        try {
            process.onExit().orTimeout(15, TimeUnit.MINUTES).join();
            return new Command(command, process.exitValue(), Files.readString(log));
        } finally {
            process.destroyForcibly();
            Files.delete(log);
        }
    }

    /** Checks that it succeeded, and gives what it printed. */
    public String output() {
        assertWithMessage("%s printed:\n%s", words, printed).that(status).isEqualTo(0);
        return printed.strip();
    }

    /** Checks that it failed, and gives what it printed. */
    public String failure() {
        assertWithMessage("%s printed:\n%s", words, printed).that(status).isNotEqualTo(0);
        return printed;
    }
}
