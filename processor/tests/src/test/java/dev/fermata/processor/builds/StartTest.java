package dev.fermata.processor.builds;

import static com.google.common.truth.Truth.assertThat;
import static com.google.testing.compile.CompilationSubject.assertThat;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import dev.fermata.processor.AsyncProcessor;
import dev.fermata.processor.fixture.DiskBuild;
import dev.fermata.processor.fixture.UserFile;
import dev.fermata.processor.harness.Program;
import java.nio.file.Path;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class StartTest {
    private static final UserFile FILE = UserFile.withMembers("""
            @Async static Coroutine<Integer> sum() {
              int sum = 0;
              for (int i = 1; i <= 3; i++) {
                try { sum += await(later(i)); } finally { await(sleep(0)); }
              }
              return result(sum);
            }
            static Object probe() { return run(sum()); }
            """);

    @TempDir
    Path folder;

    @Test
    void aProcessorThatClaimsEverythingFirstDoesNotSwitchFermataOff() {
        Compilation compilation = Compiler.javac()
                .withProcessors(new Greedy(), new AsyncProcessor())
                .withOptions("-Afermata.sources=" + folder)
                .compile(FILE.source());

        assertThat(compilation).succeededWithoutWarnings();
        assertThat(new Program(compilation).call(UserFile.CLASS, "probe")).isEqualTo(6);
        assertThat(folder.toFile().list()).asList().containsExactly(UserFile.NAME);
    }

    @Test
    void characterRangesCanBeRecorded() throws Exception {
        assertThat(DiskBuild.of(folder, FILE, "-Xjcov").probe()).isEqualTo(6);
    }

    @SupportedAnnotationTypes("*")
    private static final class Greedy extends AbstractProcessor {
        @Override
        public SourceVersion getSupportedSourceVersion() {
            return SourceVersion.latestSupported();
        }

        @Override
        @SuppressWarnings("DoNotClaimAnnotations")
        public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
            return true;
        }
    }
}
