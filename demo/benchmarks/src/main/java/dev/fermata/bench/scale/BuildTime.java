package dev.fermata.bench.scale;

import static java.util.stream.Collectors.joining;

import dev.fermata.bench.jvm.Child;
import dev.fermata.bench.report.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What the processor adds to a run of the javac command. */
public final class BuildTime {
    private static final int ROUNDS = 5;

    private static final String ASYNC_METHOD = """
            @dev.fermata.annotations.Async
            dev.fermata.Coroutine<Integer> method%d(int rounds) {
                int sum = 0;
                for (int i = 0; i < rounds; i++) {
                    try {
                        sum += await(method0(i));
                    } catch (IllegalStateException e) {
                        await(sleepMs(10));
                    }
                }
                return result(sum);
            }
            """;
    private static final String PLAIN_METHOD = """
            int method%d(java.util.List<String> words) {
                int sum = 0;
                for (String word : words) {
                    sum += word.isEmpty() ? method0(words.subList(1, 2)) : word.length();
                }
                return sum;
            }
            """;

    private final Table table = new Table("ms to compile");
    private final Path folder;

    private BuildTime(Path folder) {
        this.folder = folder;
    }

    public static Table measure(Path folder) throws IOException, InterruptedException {
        BuildTime time = new BuildTime(Files.createDirectories(folder));
        time.compare("100 async methods in a file", 1, 100, ASYNC_METHOD);
        time.compare("1,000 async methods in a file", 1, 1_000, ASYNC_METHOD);
        time.compare("200 files of 20 plain methods", 200, 20, PLAIN_METHOD);
        return time.table;
    }

    private void compare(String title, int files, int methods, String method) throws IOException, InterruptedException {
        String imports = method.equals(ASYNC_METHOD) ? "import static dev.fermata.Asyncio.*;\n" : "";
        String members = IntStream.range(0, methods).mapToObj(method::formatted).collect(joining());
        List<String> sources = new ArrayList<>();
        for (int i = 0; i < files; i++) {
            Path source = folder.resolve("Sample" + i + ".java");
            Files.writeString(source, imports + "class Sample" + i + " {\n" + members + "}\n");
            sources.add(source.toString());
        }
        List<Double> without = new ArrayList<>();
        List<Double> idle = new ArrayList<>();
        List<Double> with = new ArrayList<>();
        String processors = "--processor-path=" + System.getProperty("processor.path");
        // Fermata's processor must not be on this path, since it starts by itself.
        String idlePath = "--processor-path=" + System.getProperty("classes.path");
        for (int round = 0; round < ROUNDS; round++) {
            without.add(millis(sources, "-proc:none"));
            idle.add(millis(sources, idlePath, "-processor", IdleProcessor.class.getName()));
            with.add(millis(sources, processors));
        }
        table.put(title, "`-proc:none`", Table.median(without));
        table.put(title, "An idle processor", Table.median(idle));
        table.put(title, "With Fermata", Table.median(with));
        table.put(title, "Ratio", Table.median(with) / Table.median(without));
    }

    private double millis(List<String> sources, String... options) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(Child.tool("javac")));
        command.addAll(List.of(options));
        command.addAll(List.of("-cp", System.getProperty("runtime.path")));
        command.addAll(List.of("-d", folder.resolve("classes").toString()));
        command.addAll(sources);
        long start = System.nanoTime();
        if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
            throw new IOException("javac failed");
        }
        return (System.nanoTime() - start) / 1e6;
    }
}
