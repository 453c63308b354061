package example;

import static com.google.common.truth.Truth.assertThat;

import dev.fermata.processor.AsyncProcessor;
import example.support.Fermata;
import example.support.Project;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;
import org.jetbrains.jps.javac.APIWrappers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class IntelliJTest {
    @Test
    void worksThroughAWrappedEnvironment(@TempDir Path folder) throws IOException {
        Project project = new Project(folder).write("Breakfast.java", Fermata.breakfast());
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        try (var files = javac.getStandardFileManager(null, null, null)) {
            List<String> options = List.of(
                    "-cp",
                    Fermata.runtimePath(),
                    "-d",
                    folder.resolve("target/classes").toString());
            var task = javac.getTask(
                    null, files, null, options, null, files.getJavaFileObjects(folder.resolve("Breakfast.java")));
            task.setProcessors(List.of(wrapped(new AsyncProcessor())));

            assertThat(task.call()).isTrue();
        }
        assertThat(project.java("Breakfast").output()).isEqualTo(Fermata.BREAKFAST);
        assertThat(project.files("target/generated-async-sources")).containsExactly("Breakfast.java");
    }

    private static Processor wrapped(Processor processor) {
        return (Processor) Proxy.newProxyInstance(
                IntelliJTest.class.getClassLoader(), new Class<?>[] {Processor.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("init")) {
                        arguments[0] =
                                APIWrappers.wrap(ProcessingEnvironment.class, (ProcessingEnvironment) arguments[0]);
                    }
                    return method.invoke(processor, arguments);
                });
    }
}
