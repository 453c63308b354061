package dev.fermata.processor.fuzz;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.fermata.processor.AsyncProcessor;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import javax.annotation.processing.Processor;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random programs do what their blocking twins do.
 *
 * @see "Semantics: An await reads as a blocking call"
 */
final class RandomProgramsTest {
    @Test
    @Timeout(value = 2, unit = TimeUnit.HOURS) // fuzz.count can make it long.
    void rewrittenProgramsDoWhatBlockingOnesDo() {
        Campaign.Report report = Campaign.fromProperties().run(Campaign.fermata(), System.out::println);

        System.out.println(report.summary());
        assertWithMessage(report.summary()).that(report.passed()).isTrue();
        assertThat(report.runs()).isGreaterThan(10L * report.programs());
    }

    @Test
    void aBrokenPassIsCaughtAndItsProgramShrunk(@TempDir Path folder) throws IOException {
        // With this, a finally block also runs when its try suspends.
        breakPass(folder, "LowerFinally", "outline.call(MachineMethod.IS_RUNNING)", "Code.of(\"true\")");
        List<String> log = new CopyOnWriteArrayList<>();

        Campaign.Report report;
        try (MutantLoader loader = new MutantLoader(folder)) {
            report = new Campaign(1, 25, 1).run(new Side(false, () -> List.of(loader.processor())), log::add);
        }

        assertThat(report.passed()).isFalse();
        Failure first = report.faults().get(0);
        assertThat(first.verdict().kind()).isEqualTo(Verdict.Kind.DIFFERENT_TRACE);
        assertThat(first.program().size())
                .isLessThan(Generator.program(first.seed()).size() / 2);
        assertThat(log.get(0)).contains("Seed " + first.seed());
        assertThat(log.get(0)).contains(first.program().print());
    }

    private static void breakPass(Path folder, String pass, String sound, String broken) throws IOException {
        String source = Files.readString(Path.of("../core/src/main/java/dev/fermata/processor/pass", pass + ".java"));
        assertThat(source).contains(sound);
        Path file = Files.writeString(folder.resolve(pass + ".java"), source.replace(sound, broken));
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-d", folder.toString(), file.toString());
        assertThat(status).isEqualTo(0);
    }

    /** Loads the processor afresh, with the folder's classes in place of its own. */
    private static final class MutantLoader extends URLClassLoader {
        MutantLoader(Path folder) throws IOException {
            super(new URL[] {
                folder.toUri().toURL(),
                BatchCompiler.home(AsyncProcessor.class).toUri().toURL()
            });
        }

        Processor processor() {
            try {
                return loadClass(AsyncProcessor.class.getName())
                        .asSubclass(Processor.class)
                        .getConstructor()
                        .newInstance();
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(e.getMessage(), e);
            }
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("dev.fermata.processor.")) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }
}
