"""The filled-in fields of a PDF form."""

import ctypes
import re
from collections.abc import Callable
from typing import Any, Final, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_NOT_SHOWN: Final = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_INDEX = re.compile(r"\[\d+\]")


class FormField(NamedTuple):
    """A field as `name: value`, so that its name counts as a label."""

    text: str
    rectangle: tuple[float, float, float, float]  # left, bottom, right, top, in points

    def __repr__(self) -> str:
        return "<FormField>"


def form_fields(document: pdfium.PdfDocument, page: pdfium.PdfPage) -> list[FormField]:
    if not document.formenv:
        return []
    fields = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        if text := _name_and_value(document.formenv, annotation):
            at = raw.FS_RECTF()
            raw.FPDFAnnot_GetRect(annotation, at)
            fields.append(FormField(text, (at.left, at.bottom, at.right, at.top)))
        raw.FPDFPage_CloseAnnot(annotation)
    return fields


def _name_and_value(form: Any, annotation: Any) -> str | None:
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind < 0 or raw.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN:
        return None
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        if not raw.FPDFAnnot_IsChecked(form, annotation):
            return None
    elif raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return None  # a viewer shows only dots
    value = " ".join(_string(raw.FPDFAnnot_GetFormFieldValue, form, annotation).split())
    name = _string(raw.FPDFAnnot_GetFormFieldName, form, annotation)
    return f"{_INDEX.sub('', name).rpartition('.')[2]}: {value}" if value else None


def _string(getter: Callable[..., int], *handles: Any) -> str:
    size = getter(*handles, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*handles, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace")
