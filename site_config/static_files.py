"""Static files under names that change with their content, so that browsers keep them for good."""

from servestatic.storage import CompressedManifestStaticFilesStorage


class ModuleStorage(CompressedManifestStaticFilesStorage):
    """Also rewrites the imports of ES modules."""

    support_js_module_import_aggregation = True
    # Each pass settles one more link of a chain of imports.
    max_post_process_passes = 30
