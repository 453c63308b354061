package dev.fermata.processor.harness;

import static com.google.testing.compile.CompilationSubject.assertThat;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import dev.fermata.processor.AsyncProcessor;
import dev.fermata.processor.ClaimingProcessor;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import javax.tools.JavaFileObject;

/** The classes of one compilation, loaded so that they can be run. */
public final class Program extends ClassLoader {
    private static final String OUTPUT = "/CLASS_OUTPUT/";

    private final Map<String, JavaFileObject> classes = new HashMap<>();

    public Program(Compilation compilation) {
        super(Program.class.getClassLoader());
        assertThat(compilation).succeeded();
        setDefaultAssertionStatus(true);
        for (JavaFileObject file : compilation.generatedFiles()) {
            String path = file.toUri().getPath();
            if (file.getKind() == JavaFileObject.Kind.CLASS) {
                classes.put(
                        path.substring(OUTPUT.length(), path.length() - ".class".length())
                                .replace('/', '.'),
                        file);
            }
        }
    }

    /** javac with Fermata's processor. */
    public static Compiler fermata() {
        return Compiler.javac().withProcessors(new AsyncProcessor(), new ClaimingProcessor());
    }

    /** Calls a static method that has no parameters. */
    public Object call(String className, String methodName) {
        try {
            Method method = loadClass(className).getDeclaredMethod(methodName);
            method.setAccessible(true);
            return method.invoke(null);
        } catch (InvocationTargetException e) {
            throw new AssertionError(className + "." + methodName + " threw", e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        JavaFileObject file = classes.get(name);
        if (file == null) {
            throw new ClassNotFoundException(name);
        }
        try (InputStream in = file.openInputStream()) {
            byte[] bytes = in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
