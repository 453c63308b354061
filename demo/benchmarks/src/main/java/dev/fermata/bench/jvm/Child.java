package dev.fermata.bench.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A contender in a JVM of its own, so that no other's profile or garbage counts. It answers with a number per line. */
public final class Child implements AutoCloseable {
    private final Process process;
    private final BufferedReader answers;

    public Child(Class<?> main, String... arguments) throws IOException {
        this(System.getProperty("java.class.path"), main, arguments);
    }

    public Child(String classPath, Class<?> main, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                tool("java"),
                "-Xms3g",
                "-Xmx3g",
                "-XX:+UseG1GC",
                "-XX:+AlwaysPreTouch",
                "-Djdk.virtualThreadScheduler.parallelism=1",
                "-cp",
                classPath,
                main.getName()));
        command.addAll(List.of(arguments));
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        answers = process.inputReader(UTF_8);
    }

    /** The path of one of this JDK's programs. */
    public static String tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** The bytes of this JVM's live heap and direct buffers. */
    public static long liveBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed()
                + ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                        .mapToLong(BufferPoolMXBean::getMemoryUsed)
                        .sum();
    }

    public double answer() throws IOException {
        return Double.parseDouble(Objects.requireNonNull(answers.readLine(), "The child ended without an answer"));
    }

    /** Sends a byte to its input, and gives the answer. */
    public double ask() throws IOException {
        process.getOutputStream().write('\n');
        process.getOutputStream().flush();
        return answer();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
