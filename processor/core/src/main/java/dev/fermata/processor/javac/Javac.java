package dev.fermata.processor.javac;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.tools.javac.api.BasicJavacTask;
import com.sun.tools.javac.code.Kinds;
import com.sun.tools.javac.code.Scope;
import com.sun.tools.javac.code.Source;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symtab;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.processing.JavacProcessingEnvironment;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCCompilationUnit;
import com.sun.tools.javac.util.Context;
import com.sun.tools.javac.util.JCDiagnostic;
import com.sun.tools.javac.util.Log;
import com.sun.tools.javac.util.Name;
import com.sun.tools.javac.util.Names;
import com.sun.tools.javac.util.Options;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import org.jspecify.annotations.Nullable;

/** javac, from 17 on. */
final class Javac implements Compiler {
    private static final String CLAIMED = "dev.fermata.claimed";

    private final Context context;
    private final Log log;
    private final Resources resources;
    private final Map<Symbol, ClassFilePolish> unwritten = new HashMap<>();

    Javac(ProcessingEnvironment environment) {
        context = ((JavacProcessingEnvironment) environment).getContext();
        log = Log.instance(context);
        resources = new Resources(context.get(JavaFileManager.class));
    }

    static ProcessingEnvironment environmentOf(JavacTask task) {
        return JavacProcessingEnvironment.instance(((BasicJavacTask) task).getContext());
    }

    @Override
    public boolean claim(String option) {
        // The mark is kept in javac, since Gradle loads the processor and the plugin with different class loaders.
        Options options = Options.instance(context);
        if (options.isSet(CLAIMED)) {
            return false;
        }
        options.put(CLAIMED, CLAIMED);
        try {
            Object unmatched = Access.read(JavacProcessingEnvironment.instance(context), "unmatchedProcessorOptions");
            ((Set<?>) unmatched).remove(option);
        } catch (ReflectiveOperationException closed) {
            // At worst, javac warns that no processor knows the option.
        }
        return true;
    }

    @Override
    public @Nullable Object constantValue(Tree tree) {
        Type type = ((JCTree) tree).type;
        return type == null ? null : type.constValue();
    }

    @Override
    public Set<Element> typesNamed(CompilationUnitTree tree, String simpleName) {
        JCCompilationUnit unit = (JCCompilationUnit) tree;
        Name name = Names.instance(context).fromString(simpleName);
        List<Scope> scopes = new ArrayList<>(
                List.of(unit.namedImportScope, unit.toplevelScope, unit.packge.members(), unit.starImportScope));
        try {
            scopes.add((Scope)
                    JCCompilationUnit.class.getField("moduleImportScope").get(unit));
        } catch (ReflectiveOperationException beforeModuleImports) {
            // The field came with `import module`.
        }
        Set<Element> found = new HashSet<>();
        for (int i = 0; i < scopes.size() && found.isEmpty(); i++) {
            for (Symbol symbol : scopes.get(i).getSymbolsByName(name)) {
                if (symbol.kind == Kinds.Kind.TYP) {
                    found.add(symbol);
                }
            }
        }
        return found;
    }

    @Override
    public ModuleElement moduleOf(CompilationUnitTree unit) {
        return ((JCCompilationUnit) unit).modle;
    }

    @Override
    public Map<ModuleElement, List<String>> readResources(ModuleElement reader, String name) {
        try {
            return resources.read((Symbol.ModuleSymbol) reader, name);
        } catch (IOException e) {
            log.error(JCDiagnostic.Factory.instance(context)
                    .errorKey("proc.messager", "Fermata can't read " + name + ": " + e));
            return Map.of(reader, List.of());
        }
    }

    @Override
    public void closeResources() {
        try {
            resources.close();
        } catch (IOException ignored) {
            // They were only read.
        }
    }

    @Override
    public boolean hasMatchException() {
        return Integer.parseInt(Source.instance(context).name.replace("1.", "")) >= 21;
    }

    @Override
    public int errorCount() {
        return log.nerrors;
    }

    @Override
    public boolean hasMet(String className) {
        return Symtab.instance(context)
                .getClassesForName(Names.instance(context).fromString(className))
                .iterator()
                .hasNext();
    }

    @Override
    public Charset encoding() {
        String name = Options.instance(context).get("-encoding");
        return name == null ? Charset.defaultCharset() : Charset.forName(name);
    }

    @Override
    public void error(CompilationUnitTree unit, int position, String message) {
        JavaFileObject previous = log.useSource(unit.getSourceFile());
        try {
            log.error(position, JCDiagnostic.Factory.instance(context).errorKey("proc.messager", message));
        } finally {
            log.useSource(previous);
        }
    }

    @Override
    public Runnable declareAliases(TreePath topLevelClass, Map<String, TypeElement> aliases) {
        return Aliases.declare(Names.instance(context), ((JCTree.JCClassDecl) topLevelClass.getLeaf()).sym, aliases);
    }

    @Override
    public Swapped swap(TreePath topLevelClass, List<Replacement> replacements, Collection<TypeElement> imports) {
        JCCompilationUnit unit = (JCCompilationUnit) topLevelClass.getCompilationUnit();
        List<Problem> problems = new ArrayList<>();
        JavaFileObject previous = log.useSource(unit.getSourceFile());
        // Whatever javac warns of this time, it has either said already or owes to generated code.
        Runnable restore = Diagnostics.divert(log, diagnostic -> {
            if (diagnostic.getType() == JCDiagnostic.DiagnosticType.ERROR) {
                problems.add(Diagnostics.problem(unit, diagnostic));
            }
            return true;
        });
        try {
            ClassFilePolish polish = new ClassFilePolish(context);
            unwritten.put(((JCTree.JCClassDecl) topLevelClass.getLeaf()).sym, polish);
            return new Swapped(
                    problems,
                    new BodySwap(context, topLevelClass, polish, problems::isEmpty).run(replacements, imports));
        } finally {
            restore.run();
            log.useSource(previous);
        }
    }

    @Override
    public void beforeWriting(TypeElement type) {
        ClassFilePolish polish =
                type instanceof Symbol.ClassSymbol symbol ? unwritten.remove(symbol.outermostClass()) : null;
        if (polish != null) {
            polish.beforeWriting();
        }
    }

    @Override
    public Runnable divertErrors(CompilationUnitTree tree, Consumer<Problem> receiver) {
        JCCompilationUnit unit = (JCCompilationUnit) tree;
        return Diagnostics.divert(log, diagnostic -> {
            boolean isOurs = unit.getSourceFile().equals(diagnostic.getSource())
                    && unit.lineMap instanceof GeneratedLines lines
                    && lines.isGenerated(Diagnostics.position(diagnostic));
            if (isOurs && diagnostic.getType() == JCDiagnostic.DiagnosticType.ERROR) {
                receiver.accept(Diagnostics.problem(unit, diagnostic));
            }
            return isOurs;
        });
    }
}
