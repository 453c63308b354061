package dev.fermata.processor.javac;

import com.sun.tools.javac.comp.Annotate;
import com.sun.tools.javac.comp.AttrContext;
import com.sun.tools.javac.comp.Enter;
import com.sun.tools.javac.comp.Env;
import com.sun.tools.javac.comp.MemberEnter;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCClassDecl;
import com.sun.tools.javac.util.Context;
import java.lang.invoke.MethodHandle;
import java.util.List;

/** Declares members in a class that javac has already analysed. */
final class NewMembers {
    private NewMembers() {}

    static void enter(Context context, JCClassDecl owner, List<JCTree> members) {
        if (members.isEmpty()) {
            return;
        }
        owner.defs = owner.defs.appendList(com.sun.tools.javac.util.List.from(members));
        Enter enter = Enter.instance(context);
        Env<AttrContext> scope = enter.getEnv(owner.sym);
        try {
            MethodHandle enterClass = Access.method(Enter.class, "classEnter", JCTree.class, Env.class);
            MethodHandle enterMethod = Access.method(MemberEnter.class, "memberEnter", JCTree.class, Env.class);
            // The classes come first, since the methods name them.
            for (JCTree member : members) {
                if (member instanceof JCClassDecl type) {
                    enterClass.invoke(enter, type, scope);
                    type.sym.complete();
                }
            }
            for (JCTree member : members) {
                enterMethod.invoke(MemberEnter.instance(context), member, scope);
            }
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new LinkageError(e.getMessage(), e);
        }
        Annotate.instance(context).flush();
    }
}
