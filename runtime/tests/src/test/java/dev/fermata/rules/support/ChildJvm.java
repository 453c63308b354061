package dev.fermata.rules.support;

import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A program on the tests' class path, in a JVM of its own. Its two output streams are merged. */
public final class ChildJvm implements AutoCloseable {
    private final Process process;
    private final BufferedReader output;

    private ChildJvm(List<String> launcher, List<String> options, Class<?> program, String... arguments)
            throws IOException {
        List<String> command = new ArrayList<>(launcher);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        Collections.addAll(command, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");
        Collections.addAll(command, "-cp", System.getProperty("java.class.path"), program.getName());
        Collections.addAll(command, arguments);
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        // The JVM announces these, and they could undo the option.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        process = builder.start();
        output = process.inputReader(UTF_8);
        // A read of the output can't be interrupted, so a child that hangs would outlive its test.
        CompletableFuture.delayedExecutor(1, TimeUnit.MINUTES).execute(process.toHandle()::destroyForcibly);
    }

    public static ChildJvm start(String option, Class<?> program, String... arguments) throws IOException {
        return start(List.of(option), program, arguments);
    }

    public static ChildJvm start(List<String> options, Class<?> program, String... arguments) throws IOException {
        return new ChildJvm(List.of(), options, program, arguments);
    }

    public static ChildJvm withDescriptors(int limit, Class<?> program, String... arguments) throws IOException {
        return new ChildJvm(
                List.of("sh", "-c", "ulimit -n " + limit + "; exec \"$@\"", "sh"),
                List.of("-Xmx64m"),
                program,
                arguments);
    }

    public String readLine() throws IOException {
        return output.readLine();
    }

    /** Has {@code jcmd} run a command in it. */
    public void jcmd(String command) throws IOException, InterruptedException {
        String tool = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Process jcmd = new ProcessBuilder(tool, String.valueOf(process.pid()), command)
                .redirectErrorStream(true)
                .start();
        String said = new String(jcmd.getInputStream().readAllBytes(), UTF_8);
        assertWithMessage(said).that(jcmd.waitFor()).isEqualTo(0);
    }

    public void closeInput() throws IOException {
        process.getOutputStream().close();
    }

    public void sendSigterm() {
        // Process.destroy would close the output too.
        process.toHandle().destroy();
    }

    /** The rest of the output, once the JVM has ended with that status. */
    public List<String> linesUntilExit(int status) throws InterruptedException {
        List<String> lines = output.lines().toList();
        assertWithMessage("status after %s", lines).that(process.waitFor()).isEqualTo(status);
        return lines;
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
